#include "formats/perf/perf_script/heading.h"

#include "formats/perf/perf_script/frame_text.h"

namespace flamekit::perf_script {
namespace {

// Widths count the separating space.
constexpr size_t kLatencyCpuWidth = 4;
constexpr size_t kLeastTidWidth = 6;
constexpr size_t kPeriodWidth = 11;
constexpr size_t kAddressWidth = 17;
constexpr size_t kMiscWidth = 6;  // the one field that is padded on the right

// A word, with the blanks that right-align it.
struct Field {
  std::string_view word;
  std::string_view before;  // the line up to those blanks
  std::string_view after;
  size_t width = 0;
};

Field first_field(std::string_view line, size_t from) {
  std::string_view after = line.substr(from);
  const std::string_view word = take_word(after);
  // The line's first field has no separator before it.
  return {word, line.substr(0, from), after,
          line.size() - after.size() - from + (from == 0 ? 1 : 0)};
}

Field last_field(std::string_view line) {
  line = trim_right(line);
  std::string_view before = line;
  take_last_word(before);
  return first_field(line, trim_right(before).size());
}

template <class Test>
std::optional<Field> find_field(std::string_view line, Test test) {
  for (size_t from = 0; from < line.size();) {
    const Field field = first_field(line, from);
    if (test(field)) return field;
    from = line.size() - field.after.size();
  }
  return std::nullopt;
}

bool is_number(std::string_view word) { return consists_of(word, is_digit); }

bool is_time(const Field& field) {
  std::string_view word = field.word;
  return take_suffix(word, ":") && is_number(take_until(word, '.')) && is_number(word);
}

bool is_cpu(std::string_view word) {
  return take_prefix(word, "[") && take_suffix(word, "]") && parse_integer<int>(word).has_value();
}

bool is_task_id(std::string_view word) {
  if (!parse_integer<int64_t>(take_until(word, '/'))) return false;
  return word.empty() || parse_integer<int64_t>(word).has_value();
}

bool follows_task_or_cpu(const Field& field) {
  const std::string_view previous = last_field(field.before).word;
  return is_task_id(previous) || is_cpu(previous);
}

bool is_event_word(std::string_view word) {
  return (word.size() > 1 && word.ends_with(':')) || word.starts_with(kOtherRecordPrefix);
}

// Without a time before it, an event has to be told from a command such as `tmux: server`.
bool is_event_without_time(const Field& field) {
  if (field.word.starts_with(kOtherRecordPrefix)) return true;
  if (!is_event_word(field.word)) return false;
  const bool is_tracepoint = field.word.find(':') + 1 < field.word.size();
  const Field next = first_field(field.after, 0);
  return follows_task_or_cpu(field) || is_tracepoint || next.word.empty() ||
         next.width > kAddressWidth;
}

bool is_misc_flags(const Field& field, std::string_view line) {
  if (field.word.empty() || field.word.size() > 3) return false;
  if (field.word.find_first_not_of("KUHGgMESp") != kNotFound) return false;
  const std::string_view column =
      line.substr(static_cast<size_t>(field.word.data() - line.data()), kMiscWidth);
  return follows_task_or_cpu(field) ||
         (column.size() == kMiscWidth && trim_right(column) == field.word);
}

// A command such as `12345` is right-aligned too, but in a wider column.
bool is_period(const Field& field) {
  if (!is_number(field.word) || field.width < kPeriodWidth) return false;
  return !field.before.empty() || field.width == std::max(kPeriodWidth, field.word.size() + 1);
}

bool is_date(std::string_view word) {
  return word.size() == std::string_view("2026-12-25").size() && word[4] == '-' && word[7] == '-' &&
         is_number(word.substr(0, 4));
}

// In `Mixer 1`, the number is too narrow to be perf's. Text that lost its padding gives no clue.
bool is_wide_enough_for_tid(const Field& field, std::string_view line) {
  return field.width >= kLeastTidWidth || field.word.size() >= 3 || !contains(line, "  ") ||
         contains(line, "\t");
}

void read_task(std::string_view text, std::string_view line, bool may_have_tid, Heading& heading) {
  Field field = last_field(text);
  if (const Field date = last_field(field.before); is_date(date.word))
    field = last_field(date.before);
  if (is_misc_flags(field, line)) field = last_field(field.before);
  const bool is_latency_cpu =
      field.width == kLatencyCpuWidth && field.word.size() < 3 && follows_task_or_cpu(field);
  if (is_cpu(field.word) || is_latency_cpu) field = last_field(field.before);

  if (may_have_tid && is_task_id(field.word) && is_wide_enough_for_tid(field, line)) {
    std::string_view tid = field.word;
    if (contains(tid, "/")) heading.pid = parse_integer<int64_t>(take_until(tid, '/')).value_or(0);
    heading.tid = parse_integer<int64_t>(tid).value_or(0);
    heading.command = trim(field.before);
  } else {
    const size_t end = static_cast<size_t>(field.word.data() - text.data()) + field.word.size();
    heading.command = trim(text.substr(0, end));
  }
}

void set_event(const Field& field, Heading& heading) {
  heading.event = field.word;
  take_suffix(heading.event, ":");
  heading.rest = field.after;
}

void read_after_time(std::string_view line, const Field& time, Heading& heading) {
  heading.time = parse_seconds(time.word.substr(0, time.word.size() - 1)).value_or(0);
  heading.rest = time.after;
  Field field = first_field(line, line.size() - time.after.size());
  if (is_number(field.word)) {
    const Field next = first_field(line, line.size() - field.after.size());
    if (is_event_word(next.word) || field.width < kAddressWidth - 1) {
      heading.period = Weight::parse(field.word);
      heading.rest = field.after;
      field = next;
    }
  }
  if (is_event_word(field.word)) set_event(field, heading);
}

// Returns what stands before the period and the event.
std::string_view read_without_time(std::string_view line, Heading& heading) {
  std::string_view before = without_sample_fields(line);
  if (const auto event = find_field(line, is_event_without_time)) {
    set_event(*event, heading);
    before = event->before;
  } else if (const size_t address = find_padded_addresses(before).first; address != kNotFound) {
    before = trim_right(line.substr(0, address));
    heading.rest = line.substr(before.size());
  }
  const Field period = last_field(before);
  if (!is_period(period)) return before;
  heading.period = Weight::parse(period.word);
  return period.before;
}

}  // namespace

Heading parse_heading(std::string_view line, bool may_have_tid) {
  Heading heading;
  if (const auto time = find_field(line, is_time)) {
    read_after_time(line, *time, heading);
    read_task(time->before, line, may_have_tid, heading);
  } else {
    read_task(read_without_time(line, heading), line, may_have_tid, heading);
  }
  return heading;
}

PaddedAddresses find_padded_addresses(std::string_view text) {
  PaddedAddresses found;
  for (size_t from = 0; from < text.size();) {
    const Field field = first_field(text, from);
    from = text.size() - field.after.size();
    // A right-aligned command such as `dd` fills 16 columns too, but has no separator before it.
    const size_t least_width = field.before.empty() ? kAddressWidth + 1 : kAddressWidth;
    if (field.width < least_width || !consists_of(field.word, is_hex)) continue;
    found.last = from - field.word.size();
    found.first = std::min(found.first, found.last);
  }
  return found;
}

}  // namespace flamekit::perf_script
