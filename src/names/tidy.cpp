#include "names/tidy.h"

#include "base/module_kind.h"
#include "base/text.h"
#include "names/cpp_name.h"
#include "names/demangle.h"
#include "names/msvc.h"
#include "names/ocaml.h"
#include "names/qualified_name.h"
#include "names/shorten.h"
#include "names/swift.h"

namespace flamekit {
namespace {

// `read@@GLIBC_2.2.5` is `read`, but `read@plt` is other code.
std::string_view without_version(std::string_view name) {
  const size_t at = name.find('@');
  if (at == kNotFound || at == 0) return name;
  std::string_view version = name.substr(at + 1);
  take_prefix(version, "@");
  const bool is_version =
      consists_of(version,
                  [](char c) { return is_upper(c) || is_digit(c) || c == '_' || c == '.'; }) &&
      is_upper(version.front()) && contains(version, "_");
  return is_version ? name.substr(0, at) : name;
}

std::string_view without_qualifiers(std::string_view name) {
  while (take_suffix(name, " const") || take_suffix(name, " volatile") ||
         take_suffix(name, " noexcept") || take_suffix(name, " &&") || take_suffix(name, " &")) {
  }
  return name;
}

// What compilers and linkers add after the argument list.
size_t decoration_start(std::string_view name) {
  take_suffix(name, "@plt");
  return std::min(name.find(" [clone "), name.size());
}

// `(app.js:12)` or `(http://host/app.js:12:3)`. No type ends in a colon and a number.
bool is_script_position(std::string_view text) {
  const size_t colon = text.rfind(':');
  return colon != kNotFound && take_suffix(text, ")") &&
         consists_of(text.substr(colon + 1), is_digit);
}

// V8 marks the tier that compiled a function before its name, which may be `(anonymous)`.
bool ends_with_tier(std::string_view text) {
  return text.size() > 2 && text[text.size() - 2] == ':' &&
         contains("*~^+", text.substr(text.size() - 1));
}

bool is_cpp_argument_list(std::string_view callee, std::string_view arguments) {
  if (callee.empty() || callee.starts_with("RegExp:") || is_swift_phrase(callee)) return false;
  // `work (job.py:12)` has a location there, and `pkg.(*T)` a receiver.
  if (callee.back() == ' ' || callee.back() == '.' || callee.back() == ':') return false;
  if (is_script_position(arguments) || ends_with_tier(callee)) return false;
  // The parentheses of `operator()` are its name.
  if (callee == "operator" || callee.ends_with("::operator")) return arguments != "()";
  // Swift, Java and C# write `Type.method(label:)`, and tell overloads apart by it.
  const bool is_dotted =
      contains(callee, ".") && !contains(callee, "::") && !callee.starts_with("decltype");
  return !is_dotted && !arguments.ends_with(":)");
}

// `Lpkg/Type;.method(IJ)V`: no blanks, and a return type after the parentheses.
size_t jvm_descriptor_start(std::string_view name) {
  const size_t close = name.rfind(')');
  const size_t open = name.rfind('(');
  // Agents cut long names short, so after a class's `;` any parenthesis will do.
  if (name.starts_with('L') && name.find(';') < open && !contains(name, " ")) return open;
  if (close == kNotFound || open == 0 || open > close) return kNotFound;
  std::string_view result = name.substr(close + 1);
  while (take_prefix(result, "[")) {
  }
  const bool is_primitive = result.size() == 1 && contains("VZBCSIJFD", result);
  const bool is_class = result.starts_with('L') && result.ends_with(';');
  return (is_primitive || is_class) && !contains(name, " ") ? open : kNotFound;
}

// perf has a module's whole path, or in a report none.
bool may_come_from_perf(std::string_view module) {
  return module.empty() || (module.starts_with('/') && !is_jit_module(module));
}

std::string full_name(std::string_view symbol) {
  if (auto ocaml = demangle_ocaml(symbol)) return *std::move(ocaml);
  return demangle(symbol);
}

std::string tidy_name(std::string_view symbol, std::string_view module) {
  if (const auto ocaml = demangle_ocaml(symbol)) return std::string(without_ocaml_stamp(*ocaml));
  if (looks_like_demangled_ocaml(symbol) && may_come_from_perf(module)) {
    return tidy_demangled_ocaml(symbol);
  }
  // Rust's hash is found only at the very end.
  symbol = symbol.substr(0, symbol.find(" (.llvm.", 1));
  const std::string declaration =
      without_abi_tags(without_msvc_specifiers(without_version(respell_clone(demangle(symbol)))));
  std::string call = without_arguments(declaration);
  // A script's method may well be called `Cache.cold`.
  if (is_script_module(module) || is_jit_module(module)) return call;
  call = without_clone_suffixes(call);
  if (const auto inner = call_inside_return_type(call)) return without_arguments(*inner);
  return std::string(without_return_type(call));
}

}  // namespace

std::string without_arguments(std::string_view name) {
  if (const size_t descriptor = jvm_descriptor_start(name); descriptor != kNotFound) {
    return std::string(name.substr(0, descriptor));
  }
  const size_t decoration = decoration_start(name);
  const std::string_view call = without_qualifiers(name.substr(0, decoration));
  const size_t open = find_opening(call, '(', ')');
  if (open == kNotFound || !is_cpp_argument_list(call.substr(0, open), call.substr(open))) {
    return std::string(name);
  }
  return std::string(call.substr(0, open)).append(name.substr(decoration));
}

std::string styled_name(std::string_view symbol, std::string_view module, NameStyle style) {
  if (style == NameStyle::raw) return std::string(symbol);
  symbol = without_offset(symbol);
  if (is_unknown_symbol(symbol)) return name_after_module(module);

  std::string_view function = symbol;
  take_module(function);
  std::string name(symbol.substr(0, symbol.size() - function.size()));
  name += style == NameStyle::full ? full_name(function) : tidy_name(function, module);
  if (style == NameStyle::compact) name = compact_name(name);
  if (name.empty()) name = symbol;  // it was nothing but what is tidied away
  return name;
}

std::vector<std::string_view> split_inlined_methods(std::string_view symbol) {
  // C++ has `operator->`, Rust has `fn() -> T`, V8's stubs name their types with one, and a regular
  // expression can hold anything.
  const bool has_other_arrows = contains(symbol, "operator->") || contains(symbol, " ->") ||
                                starts_with_any(symbol, {"RegExp:", "Stub:"});
  return has_other_arrows ? std::vector{symbol} : split(symbol, "->");
}

}  // namespace flamekit
