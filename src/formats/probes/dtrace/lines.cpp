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

bool ends_with_offset(std::string_view line) {
  const size_t plus = line.rfind('+');
  return plus != kNotFound && is_address(trim_right(line.substr(plus + 1)));
}

bool starts_with_string_key(std::string_view line) {
  if (line.size() <= 2 || !line.starts_with("  ") || is_blank(line[2])) return false;
  return !is_digit(line[2]) || !is_integer(take_word(line));
}

std::string_view without_ids(std::string_view line) {
  while (line.size() > kIdColumns && is_integer(trim_left(line.substr(0, kIdColumns))) &&
         is_blank(line[kIdColumns])) {
    line.remove_prefix(kIdColumns);
  }
  return line;
}

}  // namespace

bool is_banner(std::string_view line) {
  return take_word(line) == "CPU" && take_word(line) == "ID" && take_word(line) == "FUNCTION:NAME";
}

std::optional<std::string_view> after_probe(std::string_view line) {
  constexpr size_t kCpuColumns = 3;  // fewer than any key has
  const bool has_cpu_columns =
      line.size() > kCpuColumns && is_digit(line[kCpuColumns - 1]) && is_blank(line[kCpuColumns]);
  const std::string_view cpu = take_word(line);
  const std::string_view probe_id = take_word(line);
  const std::string_view probe = take_word(line);
  if (!is_integer(cpu) || !is_integer(probe_id) || !contains(probe, ":")) return std::nullopt;
  return has_cpu_columns || trim(line).empty() ? std::optional(trim(line)) : std::nullopt;
}

bool is_histogram_heading(std::string_view line) { return contains(line, "- Distribution -"); }

bool is_histogram_row(std::string_view line) {
  // Bars are `@` or, in a UTF-8 locale, the blocks from U+2588 on. Negative ones lie to the left.
  const size_t axis = line.find('|');
  if (axis == kNotFound || axis == 0) return false;
  if (line[axis - 1] == '@' || line.substr(0, axis).ends_with("   ")) return true;
  return starts_with_any(line.substr(axis - 1), {" |@", " |   ", " |\xe2\x96"});
}

bool is_frame(std::string_view line) {
  if (take_prefix(line, kFrameIndent)) {
    // Stack helpers print any text, so here only a number is something else.
    const size_t columns = kFrameIndent.size() + line.size();
    line = trim_left(line);
    const bool follows_empty_key = columns - line.size() > kStringColumns;
    if (line.empty() || follows_empty_key) return false;
    return !(is_digit(line.front()) || line.front() == '-') || !is_integer(take_word(line));
  }
  if (is_address(trim(line))) return true;
  // A module's name may have blanks, and then only an offset tells it from a command.
  const bool has_module =
      starts_with_module(line) || (contains(line, "`") && ends_with_offset(line));
  return has_module && !is_integer(take_last_word(line));
}

bool is_unmistakable_frame(std::string_view line) {
  if (!take_prefix(line, kFrameIndent)) return false;
  // Code and Markdown have backticks too, in pairs.
  const std::string_view module = line.substr(0, line.find('`'));
  const auto is_of_file_name = [](char c) { return is_word(c) || contains(".+- ", {&c, 1}); };
  return is_address(trim_right(line)) ||
         (std::ranges::count(line, '`') == 1 && consists_of(module, is_of_file_name) &&
          module == trim(module) && contains(line.substr(module.size()), "0x"));
}

LastNumber last_number(std::string_view line) {
  line = trim_right(line);
  std::string_view before = line;
  if (!is_integer(take_last_word(before))) return LastNumber::none;
  // `Worker 2` is all one string.
  if (starts_with_string_key(without_ids(line)) && !before.ends_with("  ")) return LastNumber::none;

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

bool is_keys_and_count(std::string_view line) {
  const LastNumber number = last_number(line);
  if (number == LastNumber::none || number == LastNumber::key) return false;
  // A narrow or an overlong key shifts the columns, but a count is still wider than an id.
  std::string_view keys = line;
  take_last_word(keys);
  const bool is_wide = trim_right(line).size() - trim_right(keys).size() >= kCountColumns;
  return is_wide && line.starts_with(' ') && !trim(keys).empty() && !is_frame(line) &&
         !after_probe(line) && !is_histogram_row(line);
}

}  // namespace flamekit::dtrace
