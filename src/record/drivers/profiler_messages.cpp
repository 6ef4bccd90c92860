#include "record/drivers/profiler_messages.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/at_most.h"
#include "base/hash.h"
#include "base/text.h"

namespace flamekit {
namespace {

constexpr Reason kTrouble{Severity::warning, "profiler-trouble",
                          "the profiler told of losses or errors, so samples may be missing",
                          "if it could not keep up, record at a lower frequency (-F)"};
constexpr Reason kRemarks{Severity::note, "profiler-said", "the profiler said", ""};

// Lines that differ only in their numbers.
struct MessageKind {
  std::string_view first_line;
  bool is_trouble = false;
  size_t lines = 0;
};

bool is_trouble(std::string_view line) {
  constexpr std::string_view kWords[] = {"abort", "cannot",  "could not", "couldn't", "discard",
                                         "drop",  "error",   "fail",      "full",     "incomplete",
                                         "issue", "loss",    "lost",      "miss",     "overflow",
                                         "skip",  "throttl", "truncat",   "unable",   "warn"};
  const std::string text = to_lower(line);
  return std::ranges::any_of(kWords, [&](std::string_view word) { return contains(text, word); });
}

std::string without_numbers(std::string_view line) {
  std::string words;
  while (!line.empty()) {
    const std::string_view word = take_word(line);
    if (std::ranges::none_of(word, is_digit)) words += word;
  }
  return words;
}

}  // namespace

ProfilerMessages::ProfilerMessages(std::string_view text,
                                   const std::function<bool(std::string_view)>& is_routine) {
  constexpr size_t kMostKinds = 6;
  std::vector<MessageKind> kinds;
  HashMap<std::string, size_t> places;
  while (!text.empty()) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || is_routine(line)) continue;
    const auto [place, is_new] = places.try_emplace(without_numbers(line), kinds.size());
    if (is_new) kinds.push_back({line, is_trouble(line)});
    ++kinds[place->second].lines;
  }
  std::stable_partition(kinds.begin(), kinds.end(), std::mem_fn(&MessageKind::is_trouble));
  tells_of_trouble_ = !kinds.empty() && kinds.front().is_trouble;

  std::vector<std::string> parts;
  for (const MessageKind& kind : at_most(kMostKinds, kinds)) {
    parts.emplace_back(kind.first_line);
    if (kind.lines > 1) parts.back() += fmt::format(" (and {} more like it)", kind.lines - 1);
  }
  if (kinds.size() > kMostKinds) parts.push_back(fmt::format("{} more", kinds.size() - kMostKinds));
  summary_ = join(parts, " | ");
}

void ProfilerMessages::report(Diagnostics& diagnostics) const {
  if (!summary_.empty()) diagnostics.report(tells_of_trouble_ ? kTrouble : kRemarks, {}, summary_);
}

}  // namespace flamekit
