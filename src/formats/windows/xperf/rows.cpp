#include "formats/windows/xperf/rows.h"

#include "base/text.h"
#include "formats/shared/frames/code_places.h"
#include "formats/shared/frames/windows_frame.h"

namespace flamekit::xperf {
namespace {

std::string_view take_cell(std::string_view& cells) { return trim(take_until(cells, ',')); }

std::string_view take_last_cell(std::string_view& cells) {
  const size_t comma = cells.rfind(',');
  const std::string_view cell = cells.substr(comma == kNotFound ? 0 : comma + 1);
  cells = cells.substr(0, comma == kNotFound ? 0 : comma);
  return trim(cell);
}

// Rows count microseconds.
std::optional<Nanoseconds> take_time(std::string_view& cells) {
  constexpr int64_t kScale = 1000;
  const auto time = parse_integer<int64_t>(take_cell(cells));
  if (!time || *time < 0 || *time > INT64_MAX / kScale) return std::nullopt;
  return *time * kScale;
}

std::optional<uint64_t> take_address(std::string_view& cells) {
  return parse_address(take_cell(cells));
}

// `module!…`, as against the rest of a name that had a comma, such as `0>::operator!=`.
bool starts_frame(std::string_view cell) {
  const size_t mark = cell.find_first_of("!<>:");
  return mark != kNotFound && cell[mark] == '!';
}

std::string_view take_frame_text(std::string_view& cells) {
  const std::string_view all = cells;
  size_t size = take_until(cells, ',').size();
  while (!cells.empty() && !starts_frame(cells.substr(0, cells.find(',')))) {
    size += 1 + take_until(cells, ',').size();
  }
  return all.substr(0, size);
}

FrameInfo parse_frame(std::string_view text, uint64_t address) {
  FrameInfo frame = parse_windows_frame(text);
  frame.address = address;
  if (address >> 63 != 0) frame.kind = FrameKind::kernel;
  return frame;
}

}  // namespace

// TimeStamp, Process Name ( PID), ThreadID, PrgrmCtr, CPU, ThreadStartImage!Function,
// Image!Function, Count, SampledProfile type
std::optional<SampleRow> parse_sample(std::string_view cells) {
  const auto time = take_time(cells);
  const size_t process_end = cells.find("),");
  if (!time || process_end == kNotFound) return std::nullopt;
  SampleRow row{.thread = parse_windows_process(cells.substr(0, process_end + 1))};
  cells.remove_prefix(process_end + 2);
  const auto tid = parse_integer<int64_t>(take_cell(cells));
  const auto address = take_address(cells);
  take_cell(cells);

  std::string_view last = take_last_cell(cells);
  row.has_type = !consists_of(last, is_digit);
  if (row.has_type) last = take_last_cell(cells);
  const auto count = parse_integer<uint32_t>(last);
  take_frame_text(cells);
  if (!tid || !address || !count || cells.empty()) return std::nullopt;

  row.moment = {*time, *tid};
  row.thread.tid = *tid;
  row.frame = parse_frame(cells, *address);
  row.count = *count;
  return row;
}

// TimeStamp, ThreadID, and then either No., Address, Image!Function or many Image!Function.
std::optional<StackRow> parse_stack(std::string_view cells) {
  const auto time = take_time(cells);
  const auto tid = parse_integer<int64_t>(take_cell(cells));
  if (!time || !tid) return std::nullopt;
  StackRow row{.moment = {*time, *tid}};

  std::string_view numbered = cells;
  if (const auto number = parse_integer<uint32_t>(take_cell(numbered))) {
    const auto address = take_address(numbered);
    if (!address || !contains(numbered, "!")) return std::nullopt;
    row.continues = *number > 1;
    row.frames.push_back(parse_frame(numbered, *address));
  } else {
    if (!contains(cells, "!")) return std::nullopt;
    while (!cells.empty()) row.frames.push_back(parse_frame(take_frame_text(cells), 0));
  }
  return row;
}

}  // namespace flamekit::xperf
