#include "names/brackets.h"

#include "base/text.h"

namespace flamekit {
namespace {

constexpr std::string_view kOperator = "operator";

bool is_opening(char c) { return c == '<' || c == '(' || c == '[' || c == '{'; }
bool is_closing(char c) { return c == '>' || c == ')' || c == ']' || c == '}'; }

// Whether the `<` or `>` at `at` is part of an arrow or of an expression, and so no bracket.
bool is_sign(std::string_view name, size_t at) {
  if (name[at] == '>') return name[at - 1] == '-' || name.substr(at).starts_with(">=");
  if (name.substr(0, at).ends_with("operator()")) return false;
  return starts_with_any(name.substr(at), {"< ", "<=", "<< "}) || name[at - 1] == ')';
}

// MSVC quotes the scopes that it names itself: ``f::`2'::g`` and `` `anonymous namespace'::g``.
size_t skip_msvc_quote(std::string_view name, size_t at) {
  if (name[at] != '`' || (at > 0 && name[at - 1] != ':')) return at;
  size_t depth = 0;
  for (; at < name.size(); ++at) {
    if (name[at] == '`') ++depth;
    if (name[at] == '\'' && --depth == 0) return at + 1;
  }
  return name.size();
}

}  // namespace

size_t skip_operator(std::string_view name, size_t at) {
  if (at >= name.size() || name[at] != kOperator.front()) return at;  // as nearly always
  if (!name.substr(at).starts_with(kOperator) || (at > 0 && is_word(name[at - 1]))) return at;
  const size_t start = at + kOperator.size();
  for (const std::string_view symbol :
       {"()", "[]", "<=>", "<<=", ">>=", "->*", "<<", ">>", "<=", ">=", "->", "<", ">", "/"}) {
    if (!name.substr(start).starts_with(symbol)) continue;
    const size_t end = start + symbol.size();
    // `operator<<int>` is `<`, for an int.
    const std::string_view rest = name.substr(end);
    if (symbol == "<<" && !rest.empty() && (is_word(rest[0]) || rest.starts_with("…"))) continue;
    // In `operator<< <char>`, the space only keeps the brackets apart.
    return rest.starts_with(" <") ? end + 1 : end;
  }
  return at;
}

size_t skip_group(std::string_view name, size_t open) {
  size_t depth = 0;
  size_t parentheses = 0;
  for (size_t at = open; at < name.size(); ++at) {
    const char c = name[at];
    if (const size_t end = skip_operator(name, at); end > at) {
      at = end - 1;
    } else if (at > open && (c == '<' || c == '>') && (parentheses > 0 || is_sign(name, at))) {
      continue;  // in parentheses these need not pair, as in `enable_if<(N > 1)>`
    } else if (is_opening(c)) {
      ++depth;
      if (c == '(') ++parentheses;
    } else if (is_closing(c)) {
      if (--depth == 0) return at + 1;
      if (c == ')' && parentheses > 0) --parentheses;
    }
  }
  return name.size();
}

size_t next_top_level(std::string_view name, size_t at) {
  if (const size_t end = skip_operator(name, at); end > at) return end;
  if (const size_t end = skip_msvc_quote(name, at); end > at) return end;
  return is_opening(name[at]) ? skip_group(name, at) : at + 1;
}

size_t find_top_level(std::string_view name, std::string_view wanted) {
  for (size_t at = 0; at < name.size(); at = next_top_level(name, at)) {
    if (name.substr(at).starts_with(wanted)) return at;
  }
  return kNotFound;
}

}  // namespace flamekit
