#include "analysis/filters/filters.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "model/durations.h"

namespace flamekit {

Interval Interval::parse(std::string_view text, std::string_view option) {
  const std::vector<std::string_view> ends = split(text, "..");
  if (ends.size() == 2) {
    const auto start = ends[0].empty() ? 0 : parse_duration(ends[0]);
    const auto end = ends[1].empty() ? INT64_MAX : parse_duration(ends[1]);
    if (start && end && *start < *end) return {*start, *end};
  }
  throw UsageError(
      fmt::format("{} takes a range such as 1.5s..3s, ..200ms or 2m.., not '{}'", option, text));
}

LabelFilter LabelFilter::parse(std::string_view text) {
  if (text.starts_with('=') || !contains(text, "=")) {
    throw UsageError(fmt::format("--label takes KEY=PATTERN, not '{}'", text));
  }
  const std::string_view key = take_until(text, '=');
  return {std::string(key), Pattern(text)};
}

Renaming Renaming::parse(std::string_view text) {
  size_t equals = text.rfind('=');
  while (equals != kNotFound && equals > 0 && text[equals - 1] == '\\')
    equals = text.rfind('=', equals - 1);
  if (equals == kNotFound || equals == 0) {
    throw UsageError(fmt::format("--rename takes PATTERN=REPLACEMENT, not '{}'", text));
  }
  Renaming renaming{Pattern(text.substr(0, equals)),
                    replace_all(text.substr(equals + 1), "\\=", "=")};
  renaming.pattern.check_replacement(renaming.replacement);
  return renaming;
}

bool Selection::is_empty() const {
  return focus.empty() && ignore.empty() && threads.empty() && processes.empty() &&
         labels.empty() && !no_idle && !goes_by_time();
}

bool StackEdits::moves_frames() const {
  return !hide.empty() || !show_from.empty() || !prune_from.empty() || collapse_recursion ||
         no_inline || no_kernel || !root_label.empty() || granularity;
}

Needs Filters::needs(Needs output) const {
  const bool matches_frames = !select.focus.empty() || !select.ignore.empty() ||
                              !edit.hide.empty() || !edit.show_from.empty();
  output.timeline |= select.goes_by_time();
  // Only on a timeline do the ends of flows have stacks and labels.
  output.timeline |= output.flows && (matches_frames || select.no_idle || !select.labels.empty());
  output.files |= matches_frames || edit.granularity == Granularity::file;
  output.locations |= edit.granularity == Granularity::line;
  output.places_in_names &= !edit.granularity;
  output.tags |= !select.labels.empty() || !edit.root_label.empty();
  return output;
}

}  // namespace flamekit
