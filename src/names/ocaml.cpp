#include "names/ocaml.h"

#include "base/text.h"

namespace flamekit {
namespace {

bool take_stamp(std::string_view& name) {
  const size_t underscore = name.rfind('_');
  if (underscore == kNotFound || !consists_of(name.substr(underscore + 1), is_digit)) return false;
  name = name.substr(0, underscore);
  return true;
}

// Flambda 2 writes `map_12_34_code`.
std::string_view without_stamps(std::string_view name) {
  std::string_view rest = name;
  if (take_suffix(rest, "_code") && take_stamp(rest) && take_stamp(rest)) return rest;
  take_stamp(name);
  return name;
}

bool is_function(std::string_view name) {
  return without_stamps(name) != name || name == "entry" || name == "code_begin" ||
         name == "code_end";
}

// Takes one part of the unit's name, and the separator after it: `__` up to 5.0, then `.` or `$`.
// Units hold `__` too, and so may functions, so the first letter of a part decides.
std::string_view take_unit_part(std::string_view& rest, std::string_view parts_before) {
  const size_t end = std::min(rest.find("__"), rest.find_first_of(".$"));
  if (end == kNotFound) return {};
  const std::string_view part = rest.substr(0, end);
  const bool is_nested = rest[end] == '_';
  // Dune has `Dune__exe__Main`, and the standard library had `Stdlib__list` up to 4.12.
  const bool may_be_lower = is_nested && (parts_before == "Dune." || parts_before == "Stdlib.");
  if (!consists_of(part, is_word) || !(is_capitalised(part) || may_be_lower)) return {};
  rest.remove_prefix(end + (is_nested ? 2 : 1));
  return part;
}

// `$27` is `'`. Where `$` is the separator, 5.4 writes `$$27`.
void append_unescaped(std::string& name, std::string_view function) {
  while (!function.empty()) {
    const size_t mark = function.starts_with("$$") ? 2 : 1;
    const bool is_escape = function.front() == '$' && function.size() >= mark + 2;
    const auto code =
        is_escape ? parse_integer<uint8_t>(function.substr(mark, 2), 16) : std::nullopt;
    const bool is_printable = code && *code >= ' ';
    name += is_printable ? static_cast<char>(*code) : function.front();
    function.remove_prefix(is_printable ? mark + 2 : 1);
  }
}

// Up to 4.12, the unit of `Stdlib.List` was `Stdlib__list`.
std::string with_capital_in_stdlib(std::string unit) {
  constexpr std::string_view kLibrary = "Stdlib.";
  if (unit.starts_with(kLibrary) && is_lower(unit[kLibrary.size()])) {
    unit[kLibrary.size()] = static_cast<char>(unit[kLibrary.size()] - 'a' + 'A');
  }
  return unit;
}

}  // namespace

std::optional<std::string> demangle_ocaml(std::string_view symbol) {
  take_prefix(symbol, "_");  // Mach-O adds an underscore
  if (!take_prefix(symbol, "caml") || !is_capitalised(symbol)) return std::nullopt;

  constexpr size_t kMostParts = 16;  // each part searches the rest of the symbol
  std::string name;
  for (size_t parts = 0; parts < kMostParts; ++parts) {
    const std::string_view part = take_unit_part(symbol, name);
    if (part.empty()) break;
    name.append(part) += '.';
  }
  if (name.empty() || !is_function(symbol)) return std::nullopt;
  name = with_capital_in_stdlib(std::move(name));
  append_unescaped(name, symbol);
  return name;
}

std::string dotted_ocaml_name(std::string_view name) {
  std::string_view unit = name.substr(0, name.find('.'));
  const std::string_view rest = name.substr(unit.size());
  // Dune calls a library's module of aliases `Base__`.
  take_suffix(unit, "__");
  std::string dotted = replace_all(unit, "__", ".").append(rest);
  return contains(unit, "__") ? with_capital_in_stdlib(std::move(dotted)) : dotted;
}

bool looks_like_demangled_ocaml(std::string_view name) {
  std::string_view path = without_stamps(name);
  // People number their own methods too, as in `Form.button_Click_1`, but seldom past 9.
  if (name.size() - path.size() < std::string_view("_10").size()) return false;
  if (!is_capitalised(path) || !consists_of(take_until(path, '.'), is_word)) return false;
  while (is_capitalised(path)) {
    if (!consists_of(take_until(path, '.'), is_word)) return false;
  }
  return !path.empty() && path.find_first_of(" (") == kNotFound;
}

std::string tidy_demangled_ocaml(std::string_view name) {
  name = without_ocaml_stamp(name);
  const size_t function = name.rfind('.') + 1;
  return with_capital_in_stdlib(std::string(name.substr(0, function)))
      .append(name.substr(function));
}

std::string_view without_ocaml_stamp(std::string_view name) {
  const std::string_view bare = without_stamps(name);
  const bool is_closure = bare.ends_with(".fun") || bare.ends_with(".fn") ||
                          bare.ends_with(".anon_fn") || bare.ends_with(']');
  return is_closure ? name : bare;
}

}  // namespace flamekit
