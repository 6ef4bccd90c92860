#include "formats/probes/dtrace/lines.h"

#include "base/text.h"
#include "formats/shared/frames/code_places.h"

namespace flamekit::dtrace {
namespace {

constexpr size_t kStringColumns = 52;
constexpr size_t kIdColumns = 9;
constexpr size_t kCountColumns = 17;

bool is_integer(std::string_view word) {
  take_prefix(word, "-");
  return consists_of(word, is_digit);
}

// A shell command has its backticks further on.
bool starts_with_module(std::string_view text) {
  const size_t backtick = take_word(text).find('`');
  return backtick != kNotFound && backtick > 0;
}

bool starts_with_string_key(std::string_view line) {
  return line.size() > 2 && line.starts_with("  ") && !is_blank(line[2]) && !is_digit(line[2]);
}

}  // namespace

bool is_banner(std::string_view line) {
  return take_word(line) == "CPU" && take_word(line) == "ID" && take_word(line) == "FUNCTION:NAME";
}

bool is_probe_row(std::string_view line) {
  const std::string_view cpu = take_word(line);
  const std::string_view probe_id = take_word(line);
  const std::string_view probe = take_word(line);
  return is_integer(cpu) && is_integer(probe_id) && contains(probe, ":") && trim(line).empty();
}

bool is_histogram_heading(std::string_view line) { return contains(line, "- Distribution -"); }

bool is_histogram_row(std::string_view line) {
  return contains(line, " |@") || contains(line, " |   ");
}

bool is_frame(std::string_view line) {
  if (take_prefix(line, kFrameIndent)) {
    // Stack helpers print any text, so here only a number is something else.
    line = trim_left(line);
    if (line.empty()) return false;
    return !(is_digit(line.front()) || line.front() == '-') || !is_integer(take_word(line));
  }
  return is_address(trim(line)) || (starts_with_module(line) && !is_integer(take_last_word(line)));
}

bool is_unmistakable_frame(std::string_view line) {
  return take_prefix(line, kFrameIndent) && is_frame(line) &&
         (contains(line, "`") || line.starts_with("0x")) && line.find_first_of("|;") == kNotFound;
}

LastNumber last_number(std::string_view line) {
  line = trim_right(line);
  std::string_view before = line;
  if (!is_integer(take_last_word(before))) return LastNumber::none;
  // `Worker 2` is all one string.
  if (starts_with_string_key(line) && !before.ends_with("  ")) return LastNumber::none;

  while (line.size() > kStringColumns && starts_with_string_key(line)) {
    line.remove_prefix(kStringColumns);
  }
  if (!line.starts_with(' ') || starts_with_string_key(line)) return LastNumber::unaligned;
  if (line.size() >= kCountColumns && (line.size() - kCountColumns) % kIdColumns == 0) {
    return LastNumber::count;
  }
  const bool is_all_ids = line.size() % kIdColumns == 0 &&
                          consists_of(line, [](char c) { return is_digit(c) || c == ' '; });
  return is_all_ids ? LastNumber::key : LastNumber::unaligned;
}

}  // namespace flamekit::dtrace
