#include "formats/dumps/jstack/reader.h"

#include "formats/dumps/jstack/frames.h"
#include "formats/dumps/jstack/json.h"
#include "formats/shared/frames/java_frame.h"
#include "formats/shared/stacks/thread_dump.h"

namespace flamekit::jstack {
namespace {

constexpr std::string_view kTitle = "Full thread dump ";
constexpr std::string_view kState = "java.lang.Thread.State: ";

constexpr Reason kShortenedStacks{
    Severity::warning, "jstack-truncated-stacks", "a stack lacks the frames nearest its root",
    "ThreadInfo.toString() prints only eight frames; use jstack or jcmd instead"};

struct Heading {
  ThreadInfo thread;
  std::string_view state;
  bool has_bare_frames = false;  // JDK 21's Thread.dump_to_file prints no `at`
};

bool is_state(std::string_view word) {
  return word == "RUNNABLE" || word == "BLOCKED" || word == "WAITING" || word == "TIMED_WAITING";
}

// The name's own quotes are not escaped.
//   "name" #12 prio=5 tid=0x7f… nid=0x1e1a runnable              jstack, jhsdb
//   "name" prio=5 Id=12 BLOCKED on … owned by "other" Id=13      ThreadInfo
Heading parse_named_heading(std::string_view line) {
  line = line.substr(1, line.find(" owned by \"", line.find(" Id=")) - 1);
  Heading heading{{.name = line.substr(0, line.rfind('"'))}};
  line.remove_prefix(heading.thread.name.size());
  while (!line.empty()) {
    std::string_view word = take_word(line);
    if (is_state(word)) heading.state = word;
    if (!take_prefix(word, "nid=") && !take_prefix(word, "Id=")) continue;
    heading.thread.tid = parse_decimal_or_hex<int64_t>(word).value_or(kUnknownTaskId);
  }
  return heading;
}

// These start with the thread's number.
//   #12 "name" virtual RUNNABLE 2025-…      jcmd Thread.dump_to_file
//   Thread 4113: (state = BLOCKED)          jstack -F
//   ----------------- 4113 ------------     jstack -m
std::optional<Heading> parse_numbered_heading(std::string_view line) {
  if (take_prefix(line, "#")) {
    const auto tid = parse_integer<int64_t>(take_word(line));
    if (!tid || !line.starts_with(" \"")) return std::nullopt;
    const Heading named = parse_named_heading(line.substr(1));
    return Heading{{.name = named.thread.name, .tid = *tid}, named.state, /*has_bare_frames=*/true};
  }
  if (take_prefix(line, "Thread ")) {
    const auto tid = parse_integer<int64_t>(take_until(line, ':'));
    if (!tid || !take_prefix(line, " (state = ")) return std::nullopt;
    return Heading{{.tid = *tid},
                   starts_with_any(line, {"IN_JAVA", "IN_NATIVE"}) ? "RUNNABLE" : ""};
  }
  constexpr std::string_view kRule = "-----------------";
  if (!take_prefix(line, kRule) || !take_suffix(line, kRule)) return std::nullopt;
  const auto tid = parse_integer<int64_t>(trim(line));
  return tid ? std::optional(Heading{{.tid = *tid}}) : std::nullopt;
}

std::optional<Heading> parse_heading(std::string_view line) {
  return line.starts_with('"') ? parse_named_heading(line) : parse_numbered_heading(line);
}

bool is_title(std::string_view line) {
  return starts_with_any(line, {kTitle, "Attaching to process ID ", "Attaching to core "});
}

// Above the threads: `2024-05-01 12:00:00`, jcmd's `1234:`, or a version such as `21.0.2+13-LTS`.
bool is_stamp(std::string_view line) {
  return (is_digit(line.front()) && !contains(line, " ")) ||
         consists_of(line, [](char c) { return is_digit(c) || c == '-' || c == ':' || c == ' '; });
}

// `pkg.Type.method(…)`, which other text seldom has under a heading.
bool is_element(std::string_view text) {
  const std::string_view name = take_until(text, '(');
  return contains(name, ".") && !contains(name, " ") && text.ends_with(')');
}

bool has_frame_under_heading(std::string_view head) {
  for (std::optional<Heading> heading; !head.empty();) {
    std::string_view line = trim(take_line(head));
    if (heading) {
      if ((take_prefix(line, "at ") || heading->has_bare_frames) && is_element(line)) return true;
      if (line.starts_with("- ") && contains(line, " @bci=")) return true;
      if (heading->thread.name.empty() && is_mixed_frame(line)) return true;
    }
    heading = parse_heading(line);
  }
  return false;
}

Confidence recognise(std::string_view head) {
  if (is_json_dump(head) || !from_line_starting(head, kTitle).empty() ||
      !from_line_starting(head, kState).empty() || has_frame_under_heading(head)) {
    return Confidence::certain;
  }
  std::string_view rest = from_line_starting(head, "\"");
  return contains(take_line(rest), " nid=") ? Confidence::plausible : Confidence::none;
}

class TextDumpReader {
 public:
  TextDumpReader(ReadContext& context, bool (*accepts)(const Call& call))
      : dump_(context, RootBy::name), accepts_(accepts) {}

  void read() {
    while (const auto line = dump_.next_line()) read_line(trim(*line), is_blank(line->front()));
    dump_.finish();
  }

 private:
  void read_line(std::string_view text, bool is_indented) {
    if (const auto heading = parse_heading(text)) {
      begin_thread(*heading);
      if (text.ends_with("\":")) dump_.drop_thread();  // a deadlock report repeats the stack
    } else if (take_prefix(text, kState)) {
      state_ = take_word(text);
    } else if (take_prefix(text, "- ")) {  // or else a lock
      if (contains(text, " @bci=")) add_frame(text, parse_debugger_frame);
    } else if (text.starts_with("Mounted virtual thread")) {
      dump_.stack_frames();
    } else if (text == "..." && is_indented && dump_.open_frames() > 0) {
      dump_.report(kShortenedStacks);
    } else if (may_be_mixed_ && is_mixed_frame(text)) {
      add_frame(text, parse_mixed_frame);
    } else if (take_prefix(text, "at ") ||
               (has_bare_frames_ && (is_indented || is_element(text)))) {
      add_frame(text, parse_java_frame);
    } else if (!is_indented) {
      read_other_text(text);
    }
  }

  void begin_thread(const Heading& heading) {
    dump_.begin_thread(heading.thread);
    name_ = heading.thread.name;
    state_ = heading.state;
    has_bare_frames_ = heading.has_bare_frames;
    may_be_mixed_ |= name_.empty() && !has_bare_frames_;
  }

  void add_frame(std::string_view text, std::optional<FrameInfo> (*parse)(std::string_view)) {
    dump_.add_frame(text, parse);
    const std::optional<FrameInfo> frame = accepts_ == nullptr ? std::nullopt : parse(text);
    if (frame && !accepts_({name_, state_, frame->symbol})) dump_.drop_thread();
  }

  void read_other_text(std::string_view text) {
    is_under_title_ = is_title(text) || (is_under_title_ && !dump_.is_in_thread());
    dump_.end_thread();
    has_bare_frames_ = may_be_mixed_ = false;
    if (!is_under_title_ && !is_stamp(text)) dump_.pass_over_text();
  }

  ThreadDump dump_;
  bool (*accepts_)(const Call& call);
  std::string name_;
  std::string state_;
  bool is_under_title_ = false;  // and above the dump's first thread
  bool has_bare_frames_ = false;
  bool may_be_mixed_ = false;
};

void read(ReadContext& context) { read_threads(context, nullptr); }

}  // namespace

void read_threads(ReadContext& context, bool (*accepts)(const Call& call)) {
  if (is_json_dump(context.input.head())) return read_json_dumps(context, accepts);
  TextDumpReader(context, accepts).read();
}

const Reader kReader{recognise, read};

}  // namespace flamekit::jstack
