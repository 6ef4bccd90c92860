#include "render/notes.h"

#include <algorithm>
#include <optional>

#include "base/text.h"

namespace flamekit {
namespace {

// A detail gives it as `12.5% of …` or `2 of 1,930`. It is read from those words, since they are
// all that a saved profile keeps.
std::optional<double> stated_share(std::string_view detail) {
  const auto take_number = [](std::string_view word) {
    return Weight::parse(replace_all(word, ",", ""));
  };
  std::string_view part = take_word(detail);
  if (take_word(detail) != "of") return std::nullopt;
  take_prefix(part, "<");
  const auto whole = take_suffix(part, "%") ? Weight(100) : take_number(take_word(detail));
  const auto amount = take_number(part);
  return amount && whole ? std::optional(share(*amount, *whole)) : std::nullopt;
}

// From 0, for what is no problem, to 2.
double harm_of(const Diagnostic& entry) {
  const Reason& reason = entry.reason;
  if (reason.severity == Severity::skipped) return 2;
  if (reason.code == "filtered") return 0;  // its share is what the user asked for
  const bool may_affect_all = reason.severity == Severity::warning || reason.code == "no-stacks";
  return stated_share(entry.first_detail).value_or(may_affect_all ? 1 : 0);
}

}  // namespace

std::vector<WordedNote> worded_notes(const Diagnostics& diagnostics) {
  std::vector<Diagnostic> entries(diagnostics.entries().begin(), diagnostics.entries().end());
  std::ranges::stable_sort(entries, std::greater(), harm_of);
  std::vector<WordedNote> notes;
  notes.reserve(entries.size());
  for (const Diagnostic& entry : entries) {
    notes.push_back({.severity = entry.reason.severity,
                     .code = std::string(entry.reason.code),
                     .message = entry.finding(),
                     .cure = std::string(entry.reason.cure),
                     .is_problem = entry.reason.severity != Severity::note || harm_of(entry) > 0});
  }
  return notes;
}

}  // namespace flamekit
