// Names Mono AOT symbols: exactly where the image is at hand, and otherwise by a guess.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "names/mono.h"
#include "names/tidy.h"

namespace flamekit {

class MonoNamer {
 public:
  explicit MonoNamer(NameStyle style) : style_(style) {}

  // Fails for a symbol that is not Mono's. Only Mono's own modules are taken to hold any, unless
  // Mono is `expected` anywhere.
  std::optional<std::string> name(std::string_view symbol, std::string_view module, bool expected);

 private:
  using SourceNames = HashMap<std::string, std::string>;  // by symbol

  static SourceNames read_image(const std::string& path);
  std::optional<MonoMethod> method_in_image(std::string_view symbol, std::string_view module);

  NameStyle style_;
  HashMap<std::string, SourceNames> images_;  // by path
};

}  // namespace flamekit
