#include "names/qualified_name.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "names/brackets.h"
#include "names/swift.h"

namespace flamekit {
namespace {

// V8 writes `JS:*name location`, with a mark for the tier that compiled it.
bool take_v8_prefix(std::string_view& name) {
  for (const std::string_view kind :
       {"JS:", "LazyCompile:", "Function:", "Script:", "Eval:", "InterpretedFunction:"}) {
    if (name.starts_with(kind) && !name.substr(kind.size()).starts_with(':')) {
      name.remove_prefix(kind.size());
      if (!name.empty() && contains("*~^+", name.substr(0, 1))) name.remove_prefix(1);
      return true;
    }
  }
  return false;
}

// `load app.config:12`, or `Load https://host/app.js`.
bool ends_with_location(std::string_view name) {
  const size_t space = name.rfind(' ');
  if (space == kNotFound || space == 0 || name.ends_with(')')) return false;
  const std::string_view word = name.substr(space + 1);
  const size_t colon = word.rfind(':');
  return contains(word, "://") ||
         (colon != kNotFound && consists_of(word.substr(colon + 1), is_digit) &&
          contains(word, "."));
}

std::string_view take_location(std::string_view& name) {
  if (take_v8_prefix(name) || ends_with_location(name)) {
    const size_t space = name.rfind(' ');
    if (space == kNotFound) return {};
    const std::string_view location = name.substr(space + 1);
    name = name.substr(0, space);
    return location;
  }
  auto parts = split_last_brackets(name, '(', ')');
  if (!parts || !take_suffix(parts->before, " ")) return {};
  name = parts->before;
  return parts->inside;
}

// Tidy names have lost theirs, but folded input keeps its names, and early hashes were longer.
bool is_rust_hash(std::string_view part) {
  constexpr size_t kDigits = 16;
  return take_prefix(part, "h") && part.size() >= kDigits &&
         consists_of(part.substr(0, kDigits), is_hex);
}

// A library or a source file may stand for its code: `libc.so.6`, `libxul.so[+1f2e]`, `job.py`.
bool is_file_extension(std::string_view tail) {
  constexpr std::string_view kExtensions[] = {
      "so",   "dylib", "dll", "DLL", "exe", "EXE", "sys", "ko", "jar", "oat",  "odex",  "apk",
      "wasm", "c",     "cc",  "cpp", "cxx", "h",   "hpp", "m",  "mm",  "rs",   "go",    "ml",
      "java", "cs",    "py",  "rb",  "js",  "mjs", "cjs", "ts", "php", "html", "swift", "kt"};
  const std::string_view word(tail.begin(), std::ranges::find_if_not(tail, is_word));
  return std::ranges::count(kExtensions, word) > 0;
}

// Compilers name closures and clones after their function: `f.func1`, `f.isra.0`, `f::{{closure}}`.
bool is_meaningless_alone(std::string_view tail) {
  if (tail.empty() || is_digit(tail.front()) || contains("{'$<`", tail.substr(0, 1))) return true;
  if (tail.starts_with("operator()") || tail.starts_with("_{") || is_rust_hash(tail)) return true;
  const std::string_view word = tail.substr(0, tail.find_first_of("._0123456789"));
  const bool is_numbered = word.size() < tail.size() && is_digit(tail.back());
  for (const std::string_view clone : {"isra", "constprop", "part", "llvm", "abi", "func", "fun"}) {
    if (word == clone && is_numbered) return true;
  }
  // Swift names accessors after their property.
  return tail == "cold" || tail == "getter" || tail == "setter";
}

size_t separator_size(std::string_view rest) {
  for (const std::string_view separator : {";::", ":::", "::", ";.", ":.", ".", "/"}) {
    if (rest.starts_with(separator)) return separator.size();
  }
  return 0;
}

// Only a function template's name starts with its return type.
bool ends_return_type(std::string_view rest) {
  return rest.starts_with(' ') && !rest.starts_with(" const::") && contains(rest, "<");
}

// Most of a name is letters that mean nothing to its structure. An `o` may start `operator`.
bool is_plain_letter(char c) { return is_word(c) && c != 'o'; }

std::vector<std::string_view> split_scopes(std::string_view name) {
  std::vector<std::string_view> tails{name};
  for (size_t at = 0; at < name.size();) {
    if (is_plain_letter(name[at])) {
      ++at;
      continue;
    }
    const std::string_view rest = name.substr(at);
    if (starts_with_any(rest, {"operator ", "operator\""}) || rest.starts_with(" [clone")) break;
    // A scope's own first dot, as in `Surface..ctor`, separates nothing.
    if (const size_t size = separator_size(rest); size > 0 && rest != tails.back()) {
      at += size;
      // The JVM numbers a lambda's class as `Outer$$Lambda$47.399573350`, which is one scope.
      const bool is_extension = rest.front() == '.' && is_file_extension(name.substr(at));
      if (at < name.size() && !is_digit(name[at]) && !is_extension)
        tails.push_back(name.substr(at));
    } else if (ends_return_type(rest)) {
      tails = {name.substr(++at)};
    } else {
      at = next_top_level(name, at);
    }
  }
  while (tails.size() > 1 && is_meaningless_alone(tails.back())) tails.pop_back();
  return tails;
}

// Mono and Swift say first what generated code is for: `(wrapper alloc) f`, `closure #1 in f`.
std::string_view without_role(std::string_view name) {
  std::string_view function = name;
  if (name.starts_with("(wrapper")) {
    take_until(function, ')');
  } else if (is_swift_phrase(name)) {
    function = name.substr(0, name.find(" in conformance "));
    function.remove_prefix(function.rfind(' ', function.find_first_of(".(<")) + 1);
  }
  function = trim_left(function);
  return function.empty() ? name : function;
}

// Rust's `<Vec<T> as Drop>::drop` becomes `Vec<T>::drop`.
std::string without_trait(std::string_view name) {
  const size_t end = name.starts_with('<') ? skip_group(name, 0) : 0;
  if (end < 2 || !name.substr(end).starts_with("::")) return std::string(name);
  const std::string_view inside = name.substr(1, end - 2);
  return std::string(inside.substr(0, find_top_level(inside, " as "))).append(name.substr(end));
}

std::string marked_list(char opening, std::string_view mark) {
  if (mark.empty()) return {};
  return std::string(1, opening).append(mark).append(opening == '<' ? ">" : ")");
}

bool is_objective_c(std::string_view name) {
  return (name.starts_with("-[") || name.starts_with("+[")) && contains(name, " ") &&
         name.ends_with(']');
}

}  // namespace

QualifiedName::QualifiedName(std::string_view name) {
  const std::string_view whole = name;
  location = take_location(name);
  if (name.empty()) {
    tails = {location.empty() ? whole : base_name(location)};
  } else if (is_objective_c(name)) {
    name.remove_suffix(1);
    tails = {name.substr(2), name.substr(name.find(' ') + 1)};
  } else {
    tails = split_scopes(without_role(name));
  }
}

std::string collapse_arguments(std::string_view name, std::string_view mark) {
  const std::string unwrapped = without_trait(name);
  name = unwrapped;
  std::string collapsed;
  bool follows_operator = false;
  for (size_t at = 0; at < name.size();) {
    if (is_plain_letter(name[at])) {
      collapsed += name[at++];
      follows_operator = false;
      continue;
    }
    const size_t end = next_top_level(name, at);
    const bool follows_name =
        at > 0 && (is_word(name[at - 1]) || name[at - 1] == '>' || follows_operator);
    const bool is_turbofish = name[at] == '<' && collapsed.ends_with("::");
    const bool is_list = contains("<(", name.substr(at, 1)) && (follows_name || is_turbofish);
    follows_operator = skip_operator(name, at) > at;
    if (!is_list) {
      if (!name.substr(at).starts_with("[abi:")) collapsed += name.substr(at, end - at);
    } else {
      if (collapsed.ends_with(' ') && mark.empty()) collapsed.pop_back();
      if (is_turbofish) collapsed.resize(collapsed.size() - 2);
      collapsed += marked_list(name[at], mark);
    }
    at = end;
  }
  return collapsed;
}

}  // namespace flamekit
