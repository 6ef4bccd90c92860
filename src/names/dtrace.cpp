#include "names/dtrace.h"

#include "base/text.h"

namespace flamekit {

std::string_view without_dtrace_remnants(std::string_view symbol) {
  symbol = symbol.substr(0, symbol.find(" (.llvm."));
  size_t depth = 0;
  size_t outermost = 0;
  for (size_t i = 0; i < symbol.size(); ++i) {
    if (symbol[i] == '(' && depth++ == 0) outermost = i;
    if (symbol[i] == ')' && depth > 0) --depth;
  }
  return depth > 0 && outermost > 0 ? trim_right(symbol.substr(0, outermost)) : symbol;
}

std::string styled_dtrace_name(std::string_view symbol, std::string_view module, NameStyle style) {
  std::string name = std::string(module) + '`';
  if (module.empty() || !take_prefix(symbol, name)) name.clear();
  if (style != NameStyle::full) symbol = without_dtrace_remnants(symbol);
  return name + styled_name(symbol, module, style);
}

}  // namespace flamekit
