// A regular expression in RE2's syntax, which matches in time linear in the text.
#pragma once

#include <memory>
#include <string>
#include <string_view>

namespace re2 {
class RE2;
}

namespace flamekit {

class Pattern {
 public:
  // Throws UsageError, pointing at the fault.
  explicit Pattern(std::string_view expression);

  // An expression that matches this text and nothing else.
  static std::string quote(std::string_view text);

  const std::string& text() const;

  // True if the pattern matches anywhere in `text`.
  bool found_in(std::string_view text) const;

  // In a replacement, `\1` is the first group. The check throws UsageError.
  void check_replacement(const std::string& replacement) const;
  std::string replace_in(std::string text, const std::string& replacement) const;

 private:
  std::shared_ptr<const re2::RE2> compiled_;
};

}  // namespace flamekit
