// What V8 calls a function's code in a perf map or a jitdump: `JS:*parse /srv/app.js:12:3`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace flamekit {

// The same for all code of one function, whichever tier compiled it.
struct JavaScriptFunction {
  std::string_view name;
  std::string file;
  uint32_t first_line = 0;
};

// Nothing for other code, such as V8's builtins and regular expressions.
std::optional<JavaScriptFunction> parse_v8_code(std::string_view text);

}  // namespace flamekit
