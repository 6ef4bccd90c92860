#include "formats/dumps/jstack/reader.h"

#include "formats/shared/frames/code_places.h"
#include "formats/shared/stacks/thread_dump.h"

namespace flamekit::jstack {
namespace {

constexpr std::string_view kTitle = "Full thread dump ";
constexpr std::string_view kState = "java.lang.Thread.State: ";

// `"name" #12 prio=5 tid=0x7f… nid=0x1e1a runnable`. The name's own quotes are not escaped.
ThreadInfo parse_heading(std::string_view line) {
  line.remove_prefix(1);
  ThreadInfo thread{.name = line.substr(0, line.rfind('"'))};
  line.remove_prefix(thread.name.size());
  while (!line.empty()) {
    std::string_view word = take_word(line);
    if (!take_prefix(word, "nid=")) continue;
    const int base = take_prefix(word, "0x") ? 16 : 10;
    thread.tid = parse_integer<int64_t>(word, base).value_or(kUnknownTaskId);
  }
  return thread;
}

// `pkg.Type.method(module@17/Type.java:12)`, or `(Native Method)`.
std::optional<FrameInfo> parse_frame(std::string_view text) {
  FrameInfo frame{.symbol = take_until(text, '(')};
  if (!contains(text, ")")) return std::nullopt;
  std::string_view source = text.substr(0, text.rfind(')'));
  if (const size_t slash = source.rfind('/'); slash != kNotFound) {
    std::string_view module = source.substr(0, slash);
    frame.module = take_until(module, '@');
    source.remove_prefix(slash + 1);
  }
  frame.line = take_line_number(source).value_or(0);
  if (source != "Native Method" && source != "Unknown Source") frame.file = source;
  return frame;
}

// `2024-05-01 12:00:00` above the title, or jcmd's `1234:`.
bool is_stamp(std::string_view line) {
  return consists_of(line, [](char c) { return is_digit(c) || c == '-' || c == ':' || c == ' '; });
}

Confidence recognise(std::string_view head) {
  if (!from_line_starting(head, kTitle).empty() || !from_line_starting(head, kState).empty()) {
    return Confidence::certain;
  }
  std::string_view rest = from_line_starting(head, "\"");
  return contains(take_line(rest), " nid=") ? Confidence::plausible : Confidence::none;
}

void read(ReadContext& context) {
  read_threads(context, [](const Call&) { return true; });
}

}  // namespace

void read_threads(ReadContext& context, bool (*accepts)(const Call& call)) {
  ThreadDump dump(context, RootBy::name);
  std::string name;
  std::string state;
  bool has_title = false;
  while (const auto line = dump.next_line()) {
    std::string_view text = trim(*line);
    if (text.starts_with('"')) {
      const ThreadInfo thread = parse_heading(text);
      dump.begin_thread(thread);
      name = thread.name;
      state.clear();
      if (text.ends_with("\":")) dump.drop_thread();  // a deadlock report repeats the stack
    } else if (take_prefix(text, kState)) {
      state = take_word(text);
    } else if (take_prefix(text, "at ")) {
      const std::optional<FrameInfo> frame = parse_frame(text);
      dump.add_frame(frame);
      if (frame && !accepts({name, state, frame->symbol})) dump.drop_thread();
    } else if (text.starts_with("Mounted virtual thread")) {
      dump.stack_frames();
    } else if (!is_blank(line->front()) && !text.starts_with("- ")) {
      dump.end_thread();
      has_title |= text.starts_with(kTitle);
      if (!has_title && !is_stamp(text)) dump.pass_over_text();
    }
  }
  dump.finish();
}

const Reader kReader{recognise, read};

}  // namespace flamekit::jstack
