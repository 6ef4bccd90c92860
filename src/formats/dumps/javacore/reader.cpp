#include "formats/dumps/javacore/reader.h"

#include "formats/shared/frames/code_places.h"
#include "formats/shared/frames/java_frame.h"
#include "formats/shared/stacks/counted_stacks.h"
#include "formats/shared/stacks/thread_dump.h"

namespace flamekit::javacore {
namespace {

constexpr Reason kNativeFrames{Severity::note, "javacore-native-frames",
                               "passed over the native stacks of threads that have a Java stack",
                               ""};
constexpr Reason kTruncated{Severity::warning, "javacore-truncated-stacks",
                            "a stack lacks the frames nearest its root",
                            "the JVM could not walk all of it; take another dump"};

bool is_tag(std::string_view word) {
  return word == "NULL" || (word.size() > 1 && is_digit(word[0]) && is_upper(word[1]));
}

// `12` of `label12, …` or `label12)`.
std::string_view field_after(std::string_view text, std::string_view label) {
  const size_t at = text.rfind(label);
  if (at == kNotFound) return {};
  text.remove_prefix(at + label.size());
  return text.substr(0, text.find_first_of(",) "));
}

int64_t thread_id_after(std::string_view text, std::string_view label) {
  const std::optional<uint64_t> id = parse_address(field_after(text, label));
  return id && *id != 0 && *id <= INT64_MAX ? static_cast<int64_t>(*id) : kUnknownTaskId;
}

std::string_view state_named(std::string_view letters) {
  constexpr std::pair<std::string_view, std::string_view> kStates[] = {
      {"R", "runnable"}, {"B", "blocked"},   {"MW", "blocked"},  {"CW", "waiting"},
      {"P", "parked"},   {"S", "suspended"}, {"Z", "terminated"}};
  for (const auto& [code, word] : kStates) {
    if (code == letters) return word;
  }
  return {};
}

// `function+0x18 (file.c:305, 0x7FF952 [library+0x28a7a])`. All but the address may be missing.
std::optional<FrameInfo> parse_native_frame(std::string_view text) {
  if (const auto address = parse_address(text)) return FrameInfo{.address = *address};
  const auto parts = split_last_brackets(text, '(', ')');
  if (!parts) return std::nullopt;
  FrameInfo frame{.symbol = trim(parts->before)};
  std::string_view module = parts->inside;
  std::string_view source = take_until(module, '[');
  frame.module = module.substr(0, module.find_last_of("+-"));
  frame.address = parse_address(take_last_word(source)).value_or(0);
  take_suffix(source, ", ");
  frame.line = take_line_number(source).value_or(0);
  frame.file = source;
  return frame;
}

// Each line starts with a tag that says what it is.
class CoreReader {
 public:
  CoreReader(ReadContext& context, bool keeps_native_frames)
      : context_(context),
        dump_(context, RootBy::name),
        keeps_native_frames_(keeps_native_frames) {}

  void read() {
    while (const auto line = dump_.next_line()) {
      std::string_view text = trim(*line);
      const std::string_view tag = take_until(text, ' ');
      read_line(tag, trim_left(text));
    }
    dump_.finish();
  }

 private:
  enum class Part : uint8_t { heading, java_frames, native_frames, passed_over };

  void read_line(std::string_view tag, std::string_view text) {
    if (tag == "4XESTACKTRACE") {
      add_java_frame(text);
    } else if (tag == "4XENATIVESTACK") {
      add_native_frame(text);
    } else if (tag == "3XMTHREADINFO" || tag == "3XMVTHDINFO") {
      read_heading(text);
    } else if (tag == "3XMTHREADINFO1" && dump_.is_in_thread() && part_ == Part::heading) {
      begin_thread(thread_id_after(text, "native thread ID:"));
    } else if (tag == "4XESTACKERR") {
      dump_.report(kTruncated);
    } else if (tag == "1XMCURTHDINFO") {
      is_current_thread_next_ = true;
    } else if (tag == "1CIPROCESSID") {
      pid_ = parse_integer<int64_t>(field_after(text, "ID: ")).value_or(kUnknownTaskId);
    } else if (tag == "1TINANOTIME") {
      time_ = parse_integer<Nanoseconds>(take_last_word(text)).value_or(kNoTime);
    } else if (tag == "0SECTION") {
      begin_section(take_word(text));
    } else if (!is_tag(tag)) {
      pass_over_text();
    }
  }

  // An environment variable may have several lines, which are no text above the profile.
  void pass_over_text() {
    if (has_title_) {
      ++context_.lines.passed_over;
    } else {
      dump_.pass_over_text();
    }
  }

  void begin_section(std::string_view name) {
    dump_.end_thread();
    current_thread_.clear();
    is_current_thread_next_ = false;
    if (name != "TITLE") return;
    has_title_ = true;
    pid_ = kUnknownTaskId;
    time_ = kNoTime;
  }

  // The name's own quotes are not escaped.
  //   "name" J9VMThread:0x89, omrthread_t:0x21, java/lang/Thread:0xFF, state:R, prio=5
  //   "name" (TID:0x8E, sys_thread_t:0x38, state:CW, native ID:0x83C) prio=5       up to Java 5
  void read_heading(std::string_view heading) {
    std::string_view text = heading;
    name_ = take_prefix(text, "\"") ? text.substr(0, text.rfind('"')) : text;
    text.remove_prefix(name_.size());
    const std::string_view state = state_named(field_after(text, " state:"));
    tags_ = state.empty() ? kNoTags : context_.profile.tag(kNoTags, {"state", state});
    begin_thread(thread_id_after(text, "native ID:"));
    // Old versions list the current thread again among the others.
    if (heading == current_thread_ && heading != kAnonymousThread) dump_.drop_thread();
    if (std::exchange(is_current_thread_next_, false)) current_thread_ = heading;
  }

  void begin_thread(int64_t tid) {
    dump_.begin_thread({.name = name_, .pid = pid_, .tid = tid}, tags_, time_);
    part_ = Part::heading;
  }

  void add_java_frame(std::string_view text) {
    part_ = Part::java_frames;
    dump_.add_frame(text, [&](std::string_view row) -> std::optional<FrameInfo> {
      if (!take_prefix(row, "at ")) return std::nullopt;
      dotted_ = with_dotted_packages(row);
      std::optional<FrameInfo> frame = parse_java_frame(dotted_);
      if (frame) frame->verbatim = take_until(row, '(');
      return frame;
    });
  }

  // Nothing says where among the native frames the Java ones belong.
  void add_native_frame(std::string_view text) {
    if (part_ == Part::passed_over) return;
    if (!keeps_native_frames_) {
      const auto stand_in = [](std::string_view name) { return FrameInfo{.name = name}; };
      if (part_ == Part::heading) dump_.add_frame(kNativeCode, stand_in);
      part_ = Part::passed_over;
    } else if (part_ == Part::java_frames) {
      dump_.report(kNativeFrames);
      part_ = Part::passed_over;
    } else {
      dump_.add_frame(text, parse_native_frame);
      part_ = Part::native_frames;
    }
  }

  ReadContext& context_;
  ThreadDump dump_;
  bool keeps_native_frames_;

  bool has_title_ = false;
  int64_t pid_ = kUnknownTaskId;
  Nanoseconds time_ = kNoTime;
  bool is_current_thread_next_ = false;
  std::string current_thread_;  // the heading of the one that caused the dump

  std::string name_;
  TagSetId tags_ = kNoTags;
  Part part_ = Part::heading;
  std::string dotted_;
};

bool has_telling_tag(std::string_view /*above*/, std::string_view line) {
  return starts_with_any(trim_left(line), {"0SECTION ", "3XMTHREADINFO "});
}

Confidence recognise(std::string_view head) {
  return has_telling_line(head, has_telling_tag) ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) { CoreReader(context, /*keeps_native_frames=*/true).read(); }

}  // namespace

void read_java_frames(ReadContext& context) {
  CoreReader(context, /*keeps_native_frames=*/false).read();
}

const Reader kReader{recognise, read};

}  // namespace flamekit::javacore
