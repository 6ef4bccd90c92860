#include "names/dotnet.h"

#include "base/dotnet_symbol.h"
#include "base/text.h"
#include "names/shorten.h"

namespace flamekit {
namespace {

std::string in_style(std::string name, std::string_view parameters, NameStyle style) {
  if (style == NameStyle::full) return name.append(parameters);
  return style == NameStyle::compact ? compact_name(name) : name;
}

}  // namespace

std::optional<std::string> styled_dotnet_name(std::string_view symbol, NameStyle style) {
  symbol = without_offset(symbol);
  if (std::optional<std::string_view> stub = parse_dotnet_stub(symbol)) {
    take_prefix(*stub, "Generate");
    return "(stub) " + std::string(*stub);
  }
  const std::optional<DotnetMethod> method = parse_dotnet_method(symbol);
  if (!method) return std::nullopt;
  // Type arguments mostly say no more than `System.__Canon`, which stands for any class.
  const size_t type_end = style == NameStyle::full ? kNotFound : method->type.find('[');
  std::string name = replace_all(method->type.substr(0, type_end), "+", ".");
  return in_style(name.append(".").append(method->name), method->parameters, style);
}

std::optional<std::string> styled_mono_jit_name(std::string_view symbol, NameStyle style) {
  symbol = without_offset(symbol);
  const size_t open = find_opening(symbol, '(', ')');
  if (open == kNotFound) return std::nullopt;
  const std::string_view parameters = symbol.substr(open);
  std::string_view callee = symbol.substr(0, open);
  // A script's place has a colon too, and a regular expression can hold anything.
  if (!take_suffix(callee, " ") || std::ranges::count(symbol, ':') != 1 || !contains(callee, ":") ||
      callee.starts_with("RegExp:")) {
    return std::nullopt;
  }
  std::string name = replace_all(callee, ", ", ",");
  std::ranges::replace(name, ':', '.');
  std::ranges::replace(name, '/', '.');
  return in_style(std::move(name), parameters, style);
}

}  // namespace flamekit
