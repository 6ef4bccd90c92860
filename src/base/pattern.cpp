#include "base/pattern.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include "base/error.h"
#include "base/text.h"

namespace flamekit {
namespace {

// RE2 quotes the faulty part, but for a parenthesis it quotes the whole expression.
size_t unmatched_parenthesis(std::string_view expression) {
  std::vector<size_t> open;
  for (size_t i = 0; i < expression.size(); ++i) {
    if (expression[i] == '\\') {
      ++i;
    } else if (expression[i] == '[') {
      i = std::min(expression.find(']', i + 2), expression.size());
    } else if (expression[i] == '(') {
      open.push_back(i);
    } else if (expression[i] == ')') {
      if (open.empty()) return i;
      open.pop_back();
    }
  }
  return open.empty() ? 0 : open.back();
}

[[noreturn]] void refuse_pattern(std::string_view expression, const RE2& compiled) {
  const bool is_whole = compiled.error_arg() == expression && expression.size() > 1;
  const size_t found =
      is_whole ? unmatched_parenthesis(expression) : expression.find(compiled.error_arg());
  const size_t fault = found == kNotFound ? 0 : found;
  std::string_view cause = compiled.error();
  throw UsageError(fmt::format(
      "bad pattern '{}▸{}': {} at the ▸; put a backslash before punctuation that stands for itself",
      expression.substr(0, fault), expression.substr(fault), take_until(cause, ':')));
}

}  // namespace

Pattern::Pattern(std::string_view expression)
    : compiled_(std::make_shared<RE2>(std::string(expression), RE2::Quiet)) {
  if (!compiled_->ok()) refuse_pattern(expression, *compiled_);
}

// RE2's own way puts a backslash before every colon and space, which nobody wants to read.
std::string Pattern::quote(std::string_view text) {
  std::string quoted;
  for (const char c : text) {
    if (contains(R"(\^$.|?*+()[]{})", {&c, 1})) quoted += '\\';
    quoted += c;
  }
  return quoted;
}

const std::string& Pattern::text() const { return compiled_->pattern(); }

bool Pattern::found_in(std::string_view text) const {
  return RE2::PartialMatch({text.data(), text.size()}, *compiled_);
}

void Pattern::check_replacement(const std::string& replacement) const {
  if (std::string cause; !compiled_->CheckRewriteString(replacement, &cause)) {
    throw UsageError(fmt::format(
        R"(bad replacement '{}': \1 to \9 stand for the groups of '{}', and \\ for a backslash)",
        replacement, text()));
  }
}

std::string Pattern::replace_in(std::string text, const std::string& replacement) const {
  RE2::GlobalReplace(&text, *compiled_, replacement);
  return text;
}

}  // namespace flamekit
