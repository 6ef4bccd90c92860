//   Process 12: python job.py
//   Python v3.11.2 (/usr/bin/python3.11)
//
//   Thread 12 (active+gil): "MainThread"
//       work (job.py:3)
//           Locals:
//               n: 7
#include "formats/dumps/py_spy/reader.h"

#include "base/json_reader.h"
#include "base/module_kind.h"
#include "formats/shared/frames/code_places.h"
#include "formats/shared/frames/python_frame.h"
#include "formats/shared/stacks/thread_dump.h"

namespace flamekit::py_spy {
namespace {

struct ThreadHeading {
  int64_t tid = kUnknownTaskId;
  std::string_view state;  // a core file's threads have none
  std::string_view name;
};

std::optional<ThreadHeading> parse_thread_heading(std::string_view line) {
  if (!take_prefix(line, "Thread ")) return std::nullopt;
  std::string_view rest = take_until(line, ':');
  const auto tid = parse_decimal_or_hex<int64_t>(take_word(rest));
  const bool has_state = take_prefix(rest, " (") && take_suffix(rest, ")") &&
                         (rest == "idle" || rest == "active" || rest.ends_with("gil"));
  const bool has_name = take_prefix(line, " \"") && take_suffix(line, "\"");
  if (!tid || (!has_state && !rest.empty()) || (!has_name && !line.empty())) return std::nullopt;
  return ThreadHeading{*tid, rest, line};
}

// Native code without a line has its library or its program in place of a file.
FrameInfo describe_frame(const PythonPlace& place) {
  return place.line == 0 && !is_script_file(place.file) ? native_frame(place) : python_frame(place);
}

// `work (job.py:3)`, or with --native `read (libc.so.6)`.
std::optional<FrameInfo> parse_frame(std::string_view text) {
  const auto parts = split_last_brackets(text, '(', ')');
  if (!parts || parts->before.empty()) return std::nullopt;
  PythonPlace place{trim(parts->before), parts->inside};
  place.line = take_line_number(place.file).value_or(0);
  place.verbatim = text;
  return describe_frame(place);
}

class TextReader {
 public:
  explicit TextReader(ReadContext& context) : dump_(context, RootBy::none) {}

  void read() {
    while (const auto line = dump_.next_line()) {
      read_line(trim(*line), line->size() - trim_left(*line).size());
    }
    dump_.finish();
  }

 private:
  void read_line(std::string_view text, size_t indent) {
    if (const auto heading = parse_thread_heading(text)) {
      dump_.begin_thread({heading->name, command_, pid_, heading->tid});
      if (!heading->state.empty()) dump_.tag_thread({"state", heading->state});
      margin_ = indent;
      frame_indent_.reset();
      is_among_variables_ = false;
    } else if (text == "Arguments:" || text == "Locals:") {
      is_among_variables_ = true;
    } else if (is_frame(text, indent)) {
      dump_.add_frame(text, parse_frame);
      frame_indent_ = indent;
      is_among_variables_ = false;
    } else if (!read_process(text) && !is_among_variables_) {  // a value can span lines
      dump_.end_thread();
      if (!starts_with_any(text, {"Python v", "Parent Process ", "Signal ", "-----"})) {
        dump_.pass_over_text();
      }
    }
  }

  // Pasted text may have lost its indentation.
  bool is_frame(std::string_view text, size_t indent) const {
    if (!dump_.is_in_thread() || indent != frame_indent_.value_or(indent)) return false;
    if (indent > margin_ && !is_among_variables_) return true;
    return text.ends_with(')') && contains(text, " (") &&
           !starts_with_any(text, {"Process ", "Python v"});
  }

  bool read_process(std::string_view text) {
    const auto pid = take_prefix(text, "Process ") ? parse_integer<int64_t>(take_until(text, ':'))
                                                   : std::nullopt;
    if (!pid) return false;
    dump_.end_thread();  // which still looks at the old command
    pid_ = *pid;
    command_ = trim(text);
    return true;
  }

  ThreadDump dump_;
  int64_t pid_ = kUnknownTaskId;
  std::string command_;
  size_t margin_ = 0;
  std::optional<size_t> frame_indent_;
  bool is_among_variables_ = false;
};

FrameId read_json_frame(JsonReader& json, ProfileBuilder& profile) {
  std::string name;
  std::string file;
  int64_t line = 0;
  json.object([&](std::string_view key) {
    if (json.take_null()) return;
    if (key == "name") {
      name = json.string();
    } else if (key == "short_filename" || (key == "filename" && file.empty())) {
      file = json.string();
    } else if (key == "line") {
      line = json.integer();
    }
  });
  return profile.symbol_frame(describe_frame({name, file, 0, line}));
}

void read_json_thread(JsonReader& json, ProfileBuilder& profile, TableId table) {
  ThreadInfo thread;
  std::string name;
  bool is_active = false;
  bool owns_gil = false;
  std::vector<FrameId> frames;
  json.object([&](std::string_view key) {
    if (json.take_null()) return;
    if (key == "pid") {
      thread.pid = json.integer();
    } else if (key == "os_thread_id" || (key == "thread_id" && thread.tid == kUnknownTaskId)) {
      thread.tid = parse_integer<int64_t>(json.number()).value_or(thread.tid);
    } else if (key == "thread_name") {
      thread.name = name = json.string();
    } else if (key == "active") {
      is_active = json.boolean();
    } else if (key == "owns_gil") {
      owns_gil = json.boolean();
    } else if (key == "frames") {
      json.array([&] { frames.push_back(read_json_frame(json, profile)); });
    }
  });
  if (frames.empty()) return;
  std::ranges::reverse(frames);
  const std::string_view state = !is_active ? "idle" : owns_gil ? "active+gil" : "active";
  profile.add(table,
              {.stack = profile.stack(frames),
               .track = profile.thread(thread),
               .tags = profile.tag(kNoTags, {"state", state})},
              Weight(1));
}

// One array for each dump.
void read_json(ReadContext& context) {
  ProfileBuilder& profile = context.profile;
  const TableId table = profile.table({profile.metric(units::kSamples, units::kSamples)});
  const std::string text = context.input.read_all();
  context.salvage([&] {
    for (JsonReader json(text); !json.at_end();) {
      json.array([&] { read_json_thread(json, profile, table); });
    }
  });
}

bool is_dump(std::string_view head) {
  if (starts_like_json(head)) {
    const std::string_view start = head.substr(0, 512);
    return contains(start, "\"owns_gil\"") && contains(start, "\"thread_id\"");
  }
  std::string_view rest = from_line_starting(head, "Thread ");
  const std::string_view above = head.substr(0, head.size() - rest.size());
  const std::optional<ThreadHeading> heading = parse_thread_heading(trim(take_line(rest)));
  return heading && (!heading->state.empty() || contains(above, "Python v"));
}

Confidence recognise(std::string_view head) {
  return is_dump(head) ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) {
  if (starts_like_json(context.input.head())) return read_json(context);
  TextReader(context).read();
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::py_spy
