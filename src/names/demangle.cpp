#include "names/demangle.h"

#include <llvm/Demangle/Demangle.h>

#include "base/text.h"
#include "names/rust.h"

namespace flamekit {
namespace {

// LLVM's demangler recurses on the nesting of a name, and this length bounds its stack.
constexpr size_t kLongestMangledName = 8192;

bool is_itanium_or_rust(std::string_view symbol) {
  if (symbol.starts_with("__")) symbol.remove_prefix(1);  // Mach-O adds an underscore
  return symbol.starts_with("_Z") || symbol.starts_with("_R");
}

bool is_msvc(std::string_view symbol) { return symbol.starts_with('?') && contains(symbol, "@"); }

// With control-flow integrity, as on Android, clang gives a local function its module's hash.
std::string_view without_module_hash(std::string_view symbol) {
  constexpr size_t kModuleHashDigits = 32;
  const size_t mark = symbol.rfind('$');
  const bool has_hash = mark != kNotFound && symbol.size() - mark == 1 + kModuleHashDigits &&
                        consists_of(symbol.substr(mark + 1), is_hex);
  return has_hash ? symbol.substr(0, mark) : symbol;
}

}  // namespace

std::string respell_clone(std::string name) {
  const size_t open = name.rfind(" (.");
  if (open == kNotFound || !name.ends_with(')')) return name;
  // A script's place may start with a dot too.
  const std::string_view suffix = std::string_view(name).substr(open + 2, name.size() - open - 3);
  if (!consists_of(suffix, [](char c) { return is_word(c) || c == '.'; })) return name;
  name.back() = ']';
  return name.replace(open, 2, " [clone ");
}

std::string demangle(std::string_view symbol) {
  if (auto rust = demangle_legacy_rust(symbol)) return *std::move(rust);
  if (symbol.size() > kLongestMangledName) return std::string(symbol);
  if (is_msvc(symbol)) return llvm::demangle(std::string(symbol));
  if (!is_itanium_or_rust(symbol)) return std::string(symbol);

  symbol = without_module_hash(symbol);
  // `@plt` and symbol versions are not part of the mangling.
  const size_t end = std::min(symbol.find('@'), symbol.size());
  return respell_clone(llvm::demangle(std::string(symbol.substr(0, end))))
      .append(symbol.substr(end));
}

}  // namespace flamekit
