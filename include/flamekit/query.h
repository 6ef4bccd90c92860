// SQL over a profile, with the tables and functions of `flamekit query`.
#pragma once

#include <variant>

#include "flamekit/profile.h"

#pragma GCC visibility push(default)

namespace flamekit::api {

struct Profile::QueryOptions {
  std::string metric{};  // the only one in `sample` and `span`; empty: all
  Filter filter{};       // keeps or drops whole spans, as for `spans`
};

struct Profile::Table {
  // Null, a whole number, which is exact, any other number, or text.
  using Value = std::variant<std::monostate, int64_t, double, std::string>;

  std::vector<std::string> columns;
  std::vector<std::vector<Value>> rows;
  std::vector<Message> messages;  // such as that the statement adds up unlike metrics
};

}  // namespace flamekit::api

#pragma GCC visibility pop
