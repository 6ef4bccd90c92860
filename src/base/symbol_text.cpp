#include "base/symbol_text.h"

#include <utility>

#include "base/text.h"

namespace flamekit {

bool is_unknown_symbol(std::string_view symbol) {
  return symbol.empty() || symbol == kUnknownName || symbol == "??" || symbol == "???";
}

std::string name_after_module(std::string_view module) {
  take_suffix(module, " (deleted)");
  if (is_unknown_symbol(module)) return std::string(kUnknownName);
  if (module.starts_with('[') && module.ends_with(']')) return std::string(module);
  return "[" + std::string(base_name(module)) + "]";
}

bool is_placeholder_name(std::string_view name, std::string_view module) {
  if (name.starts_with('[')) return name == kUnknownName || name == name_after_module(module);
  take_module(name);
  return take_prefix(name, "0x") && consists_of(name, is_hex);
}

std::string_view without_offset(std::string_view symbol) {
  std::string_view name = symbol;
  while (!name.empty() && is_hex(name.back())) name.remove_suffix(1);
  const bool has_digits = name.size() < symbol.size();
  return has_digits && take_suffix(name, "+0x") && !name.empty() ? name : symbol;
}

std::string_view take_module(std::string_view& name) {
  const size_t tick = name.find_first_of("`:<( ");
  if (tick == kNotFound || tick == 0 || name[tick] != '`') return {};
  const std::string_view function = name.substr(tick + 1);
  if (function.empty() || (is_digit(function.front()) && !function.starts_with("0x"))) return {};
  return std::exchange(name, function).substr(0, tick);
}

}  // namespace flamekit
