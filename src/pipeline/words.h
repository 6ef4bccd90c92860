// The words for the options that are a choice, which the command line and the library share.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "analysis/filters/filters.h"
#include "names/tidy.h"

namespace flamekit {

template <class Value>
using Words = std::vector<std::pair<std::string, Value>>;

inline Words<RootBy> root_words() {
  return {{"none", RootBy::none},
          {"name", RootBy::name},
          {"process", RootBy::process},
          {"thread", RootBy::thread}};
}

inline Words<NameStyle> name_style_words() {
  return {{"raw", NameStyle::raw},
          {"full", NameStyle::full},
          {"tidy", NameStyle::tidy},
          {"short", NameStyle::compact}};
}

inline Words<Granularity> granularity_words() {
  return {{"function", Granularity::function},
          {"line", Granularity::line},
          {"file", Granularity::file},
          {"module", Granularity::module}};
}

}  // namespace flamekit
