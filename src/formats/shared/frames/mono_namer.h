// Names Mono AOT symbols: exactly where the image is at hand, and otherwise by a guess.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/hash.h"
#include "formats/reader.h"
#include "names/mono.h"

namespace flamekit {

class MonoNamer {
 public:
  explicit MonoNamer(const ReadOptions& options)
      : style_(options.names.value_or(NameStyle::tidy)), is_asked_for_(options.mono_names) {}

  // Fails for a symbol that is not Mono's.
  std::optional<std::string> name(std::string_view symbol, std::string_view module);

 private:
  using SourceNames = HashMap<std::string, std::string>;  // by symbol

  static SourceNames read_image(const std::string& path);
  std::optional<MonoMethod> method_in_image(std::string_view symbol, std::string_view module);

  NameStyle style_;
  bool is_asked_for_;
  HashMap<std::string, SourceNames> images_;  // by path
};

}  // namespace flamekit
