#include "base/dotnet_symbol.h"

#include "base/text.h"

namespace flamekit {

std::optional<DotnetMethod> parse_dotnet_method(std::string_view symbol) {
  // The return type may name an assembly too, but no blank follows that one.
  const size_t close = symbol.find("] ", symbol.find(" ["));
  if (close == kNotFound) return std::nullopt;
  const size_t separator = symbol.find("::", close);
  if (separator == kNotFound) return std::nullopt;
  const size_t type = symbol.rfind("] ", separator) + 2;
  const size_t assembly = symbol.rfind(" [", type) + 2;
  if (assembly > type - 2) return std::nullopt;

  DotnetMethod method;
  method.assembly = symbol.substr(assembly, type - 2 - assembly);
  method.type = symbol.substr(type, separator - type);
  std::string_view call = symbol.substr(separator + 2);
  if (const auto tier = split_last_brackets(call, '[', ']')) {
    method.tier = tier->inside;
    call = tier->before;
  }
  const size_t parameters = find_opening(call, '(', ')');
  if (parameters == kNotFound || parameters == 0 || method.type.empty()) return std::nullopt;
  method.name = call.substr(0, parameters);
  method.parameters = call.substr(parameters);
  return method;
}

std::optional<std::string_view> parse_dotnet_stub(std::string_view symbol) {
  if (!starts_with_any(symbol, {"stub ", "stub<"})) return std::nullopt;
  take_until(symbol, ' ');
  const std::string_view maker = take_until(symbol, '<');
  if (!consists_of(maker, is_word) || !take_suffix(symbol, ">")) return std::nullopt;
  return symbol;
}

}  // namespace flamekit
