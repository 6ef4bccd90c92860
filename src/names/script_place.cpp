#include "names/script_place.h"

#include <algorithm>

#include "base/module_kind.h"
#include "base/text.h"

namespace flamekit {
namespace {

// Takes the separator and the number that end `text`.
std::optional<uint32_t> take_line_after(std::string_view& text, std::string_view separator) {
  size_t digits = text.size();
  while (digits > 0 && is_digit(text[digits - 1])) --digits;
  std::string_view rest = text.substr(0, digits);
  if (!take_suffix(rest, separator)) return std::nullopt;
  const auto line = parse_integer<uint32_t>(text.substr(digits));
  if (line) text = rest;
  return line;
}

bool is_native_source(std::string_view file) {
  constexpr std::string_view kExtensions[] = {".c",   ".cc",  ".cpp", ".cxx", ".h",
                                              ".hpp", ".pxd", ".pyx", ".rs"};
  return std::ranges::any_of(kExtensions,
                             [&](std::string_view end) { return file.ends_with(end); });
}

std::optional<ScriptPlace> parse_py_spy(std::string_view name) {
  auto parts = split_last_brackets(name, '(', ')');
  if (!parts || !take_suffix(parts->before, " ") || parts->before.empty()) return std::nullopt;
  ScriptPlace place{parts->before, parts->inside};
  place.line = take_line_after(place.file, ":").value_or(0);
  place.is_native = is_native_source(place.file);
  return place.is_native || is_script_file(place.file) ? std::optional(place) : std::nullopt;
}

std::optional<ScriptPlace> parse_rbspy(std::string_view name) {
  const size_t dash = name.find(" - ", 1);
  if (dash == kNotFound) return std::nullopt;
  ScriptPlace place{name.substr(0, dash), name.substr(dash + 3)};
  std::optional<uint32_t> line = take_line_after(place.file, ":");
  if (!line) line = take_line_after(place.file, " line ");
  if (contains(place.function, "c function") &&
      (place.file == "(unknown)" || place.file == "unknown")) {
    return ScriptPlace{place.function};
  }
  place.line = line.value_or(0);
  // A program such as `bin/rails` has no extension.
  const bool is_program =
      line && place.file.starts_with('/') && !contains(base_name(place.file), ".");
  return is_program || is_script_file(place.file) ? std::optional(place) : std::nullopt;
}

std::optional<ScriptPlace> parse_austin(std::string_view name) {
  const std::optional<uint32_t> line = take_line_after(name, ":");
  const size_t colon = line ? name.rfind(':') : kNotFound;
  if (colon == kNotFound || colon + 1 == name.size()) return std::nullopt;
  const ScriptPlace place{name.substr(colon + 1), name.substr(0, colon), *line};
  // V8's `JS:f app.py:12:3` has a line where the function would be.
  const bool is_function = !is_digit(place.function.front());
  return is_function && is_script_file(place.file) ? std::optional(place) : std::nullopt;
}

}  // namespace

std::optional<ScriptPlace> parse_script_place(std::string_view name) {
  if (auto place = parse_py_spy(name)) return place;
  if (auto place = parse_rbspy(name)) return place;
  return parse_austin(name);
}

}  // namespace flamekit
