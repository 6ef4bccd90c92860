#include "formats/probes/dtrace/symbol.h"

#include "base/text.h"

namespace flamekit::dtrace {

std::string_view without_remnants(std::string_view symbol) {
  symbol = symbol.substr(0, symbol.find(" (.llvm."));
  size_t depth = 0;
  size_t outermost = 0;
  for (size_t i = 0; i < symbol.size(); ++i) {
    if (symbol[i] == '(' && depth++ == 0) outermost = i;
    if (symbol[i] == ')' && depth > 0) --depth;
  }
  return depth > 0 && outermost > 0 ? trim_right(symbol.substr(0, outermost)) : symbol;
}

}  // namespace flamekit::dtrace
