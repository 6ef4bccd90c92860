#include "names/cpp_name.h"

#include <algorithm>

#include "base/text.h"
#include "names/brackets.h"
#include "names/swift.h"

namespace flamekit {
namespace {

// GCC's and LLVM's. Each is followed by a number, except that the last two need not be.
constexpr std::string_view kCloneKinds[] = {"isra", "constprop", "part",        "lto_priv",
                                            "llvm", "__uniq",    "specialized", "clone",
                                            "cold", "localalias"};

// Takes a final `.isra.0` or `.cold`.
bool take_clone_suffix(std::string_view& name) {
  std::string_view rest = name;
  const auto take_part = [&rest] {
    const size_t dot = rest.rfind('.');
    const std::string_view part = dot == kNotFound ? "" : rest.substr(dot + 1);
    rest = rest.substr(0, dot);
    return part;
  };
  std::string_view kind = take_part();
  const bool is_numbered = consists_of(kind, is_digit);
  if (is_numbered) kind = take_part();
  if (std::ranges::count(kCloneKinds, kind) == 0) return false;
  if (!is_numbered && kind != "cold" && kind != "localalias") return false;
  name = rest;
  return true;
}

std::string_view without_c_suffixes(std::string_view name) {
  std::string_view function = name;
  while (take_clone_suffix(function)) {
  }
  // In Go's `net/http.cold` or OCaml's `Io.Cache.cold`, it is the function's own name.
  const bool may_be_own = name.substr(function.size()) == ".cold" &&
                          function.find_first_of("./") != kNotFound &&
                          !contains(function, "._omp_");
  return function.empty() || may_be_own ? name : function;
}

// Whether the name has template arguments that are a function's, and not those of its class. A
// local class or a lambda starts with the function that it lies in.
bool starts_with_template(std::string_view name) {
  for (size_t at = 0, end = 0; at < name.size(); at = end) {
    end = next_top_level(name, at);
    if (name[at] == '<' && at > 0 && (end == name.size() || contains("(@.", name.substr(end, 1)))) {
      return true;
    }
  }
  return false;
}

// The words of C++'s own phrases, as in `guard variable for f<int>()::x`, and of JavaScript's.
bool is_phrase_word(std::string_view word) {
  return word == "for" || word == "to" || word == "in" || word == "of" || word == "new" ||
         word.ends_with(':');
}

bool starts_with_qualifier(std::string_view text) {
  const bool has_word = take_prefix(text, "const") || take_prefix(text, "volatile");
  return has_word ? text.empty() || !is_word(text.front()) : text.starts_with('&');
}

// Where the last word of a declaration starts. An operator's name may have several, and a lambda's
// scope may hold the qualifiers of a method.
size_t declarator_start(std::string_view name) {
  size_t start = 0;
  for (size_t at = 0; at < name.size(); at = next_top_level(name, at)) {
    const std::string_view rest = name.substr(at);
    if (starts_with_any(rest, {"operator ", "operator\""}) && (at == 0 || !is_word(name[at - 1])))
      break;
    if (name[at] == '`') return 0;
    if (name[at] != ' ') continue;
    if (is_phrase_word(name.substr(start, at - start))) return 0;
    if (!starts_with_qualifier(rest.substr(1))) start = at + 1;
  }
  return start;
}

}  // namespace

std::string without_abi_tags(std::string_view name) {
  std::string bare;
  for (size_t tag = name.find("[abi:"); tag != kNotFound; tag = name.find("[abi:")) {
    const size_t close = name.find(']', tag);
    if (close == kNotFound) break;
    bare += name.substr(0, tag);
    name.remove_prefix(close + 1);
  }
  return bare.append(name);
}

std::string without_clone_suffixes(std::string_view name) {
  const size_t first = name.find(" [clone .", 1);
  if (first == kNotFound) return std::string(without_c_suffixes(name));

  std::string suffixes;
  std::string_view rest = name.substr(first);
  while (take_prefix(rest, " [clone ")) suffixes += take_until(rest, ']');
  std::string_view kept = suffixes;
  while (take_clone_suffix(kept)) {
  }
  // A mere number tells local functions of one name apart.
  if (!kept.empty() && consists_of(kept.substr(1), is_digit)) kept = {};
  return std::string(name.substr(0, first)).append(kept).append(rest);
}

std::string_view without_return_type(std::string_view name) {
  if (!contains(name, " ") || !contains(name, "<") || is_swift_phrase(name)) return name;
  const std::string_view function = name.substr(declarator_start(name));
  const std::string_view type = name.substr(0, name.size() - function.size());
  const auto starts_like_cpp = [](std::string_view text) {
    return !text.empty() &&
           (is_word(text[0]) || text[0] == '$' || text.starts_with("(anonymous namespace)"));
  };
  // Java, .NET and Swift put dots between scopes.
  const bool is_dotted = find_top_level(function, ".") < find_top_level(function, "<") ||
                         find_top_level(type, ".") != kNotFound;
  const bool has_type = starts_like_cpp(type) && starts_like_cpp(function) && !is_dotted;
  return has_type && starts_with_template(function) ? function : name;
}

std::optional<std::string_view> call_inside_return_type(std::string_view name) {
  if (const size_t size = name.rfind(") ["); size != kNotFound && name.ends_with(']')) {
    name = name.substr(0, size + 1);
  }
  const size_t open = find_opening(name, '(', ')');
  if (open == kNotFound || open == 0 || !contains(name, ">(")) return std::nullopt;
  const std::string_view inside = name.substr(open + 1, name.size() - open - 2);
  size_t start = 0;
  for (size_t at = 0; at < inside.size(); at = next_top_level(inside, at)) {
    if (inside.substr(at).starts_with("operator")) break;
    if (inside[at] == '*' || inside[at] == '&') start = at + 1;
    if (inside[at] == '(' && at > start && inside[at - 1] == '>') break;
  }
  const std::string_view call = trim_left(inside.substr(start));
  const bool is_call =
      start > 0 && !call.empty() && is_word(call.front()) && starts_with_template(call);
  return is_call && contains(" *&", name.substr(open - 1, 1)) ? std::optional(call) : std::nullopt;
}

}  // namespace flamekit
