#include "formats/apple/sample/spindump_row.h"

#include "base/text.h"
#include "formats/shared/frames/code_places.h"

namespace flamekit::sample {
namespace {

// The quotes are not escaped, but two spaces or a queue's number follow the last.
std::string_view quoted_after(std::string_view text, std::string_view label) {
  const size_t start = text.find(label);
  if (start == kNotFound) return {};
  text.remove_prefix(start + label.size());
  return text.substr(0, std::min(text.find("\"("), text.find("\" ")));
}

// Removes a final ` + 40`.
std::string_view without_decimal_offset(std::string_view text) {
  std::string_view rest = text;
  const bool has_number = consists_of(take_last_word(rest), is_digit);
  return has_number && take_suffix(rest, " + ") ? rest : text;
}

}  // namespace

std::optional<ThreadHeading> parse_thread_heading(std::string_view text) {
  std::string_view rest = text;
  if (!take_prefix(rest, "Thread ")) return std::nullopt;
  // The work of one queue may have run on several threads: `0x1a0,0x1a1` or `<multiple>`.
  std::string_view id = take_word(rest);
  const std::string_view plain_name = text.substr(0, text.size() - rest.size());
  // Mac OS X 10.6 writes no `0x`, but neither does a crash report, in `Thread 0 Crashed:`.
  const bool is_old = consists_of(id, is_hex) && (rest.empty() || contains(rest, "DispatchQueue"));
  if (!take_prefix(id, "0x") && id != "<multiple>" && !is_old) return std::nullopt;

  ThreadHeading heading{{.tid = parse_integer<int64_t>(id, 16).value_or(kUnknownTaskId)}};
  for (const std::string_view name :
       {quoted_after(rest, "Thread name \""), quoted_after(rest, "DispatchQueue \""), plain_name}) {
    if (heading.thread.name.empty()) heading.thread.name = name;
  }
  rest.remove_prefix(rest.rfind('"') + 1);
  if (const size_t noun = rest.find(" sample"); noun != kNotFound) {
    rest = rest.substr(0, noun);
    heading.samples = parse_integer<uint32_t>(take_last_word(rest));
  }
  return heading;
}

SpindumpRow split_spindump_row(std::string_view text) {
  // A state can have brackets too, but around a pid: `(blocked by turnstile waiting for app [7])`.
  size_t end = text.rfind('[');
  if (end != kNotFound && !text.substr(end).starts_with("[0x")) end = text.rfind(" [0x");
  if (end == kNotFound && text.starts_with("??? [")) end = text.find('[');
  if (end == kNotFound) {
    return {text.starts_with('<') ? text.substr(0, text.rfind('>') + 1) : text};
  }
  SpindumpRow row{trim_right(text.substr(0, end))};
  text.remove_prefix(end);
  take_until(text, '[');
  row.address = take_until(text, ']');
  take_until(text, '(');
  row.state = text.substr(0, text.find_first_of(" ,)"));
  return row;
}

FrameInfo parse_spindump_frame(std::string_view text) {
  if (text.starts_with('<') && text.ends_with('>')) return {.name = text};
  FrameInfo frame;
  const auto parts = split_last_brackets(text, '(', ')');
  if (parts && parts->before.ends_with(' ')) {
    frame.module = without_decimal_offset(parts->inside);
    text = trim_right(parts->before);
    take_prefix(frame.module, "in ");
    if (const size_t in = frame.module.find(" in "); in != kNotFound) {
      std::string_view source = frame.module.substr(0, in);
      source = source.substr(0, source.find(',', source.rfind(':')));
      if (const std::optional<uint32_t> line = take_line_number(source)) {
        frame.file = source;
        frame.line = *line;
        frame.module.remove_prefix(in + 4);
      }
    }
  }
  frame.verbatim = text;
  frame.symbol = without_decimal_offset(text);
  return frame;
}

}  // namespace flamekit::sample
