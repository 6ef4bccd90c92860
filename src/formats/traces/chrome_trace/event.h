// One event of a trace, parsed without regard to any other, so that any thread can do it.
#pragma once

#include <forward_list>
#include <string>
#include <string_view>

#include "base/json_reader.h"
#include "model/diagnostics.h"
#include "model/profile.h"

namespace flamekit::chrome_trace {

// A process or a thread. Some tracers put a name in place of the number.
struct TaskId {
  int64_t number = kUnknownTaskId;
  std::string_view name;
};

// These are apart because events pass from one core to another, which takes as long as they are
// big.
struct RareMembers {
  std::string_view id;
  std::string_view id_scope;
  std::string_view bind_id;
  std::string_view stack_frame;
  std::string_view stack;  // a JSON array, or nothing
  std::string_view weight;
};

inline constexpr RareMembers kNoRareMembers;

// Its views point into the input, or into the parser that made it.
struct Event {
  uint64_t offset = 0;
  char phase = 0;
  bool is_empty = true;
  bool is_id_local = false;     // to its process
  bool has_last_comma = false;  // before its closing brace
  bool binds_to_enclosing = false;
  bool flows_in = false;
  bool flows_out = false;
  Nanoseconds time = kNoTime;
  Nanoseconds duration = kNoTime;
  TaskId pid;
  TaskId tid;
  std::string_view name;
  std::string_view category;
  std::string_view args;       // a JSON object with members, or nothing
  uint64_t args_position = 0;  // from the event's offset
  const RareMembers* rare = &kNoRareMembers;

  JsonReader read_args() const {
    return JsonReader(args.empty() ? "{}" : args, offset + args_position);
  }
};

class EventParser {
 public:
  // Only broken JSON is Damage. A member of the wrong type is as good as missing. `event` has to be
  // blank.
  void parse(JsonReader& json, Event& event);

  // Like `read_scalar`, but the view lasts, and a backslash that starts no escape is Damage.
  std::string_view read_text(JsonReader& json);

  // The same, with one spelling for each whole number.
  std::string_view read_id(JsonReader& json);

 private:
  void read_member(JsonReader& json, std::string_view key, Event& event);
  RareMembers& rare_members_of(Event& event);
  TaskId read_task(JsonReader& json);
  void read_scoped_id(JsonReader& json, Event& event);

  std::forward_list<std::string> unescaped_;
  std::forward_list<RareMembers> rare_members_;  // the latest first
};

inline constexpr Reason kRepaired{
    Severity::note, "repaired-json", "repaired text that is not valid JSON",
    "have the tracer escape its strings, and check its commas and numbers"};

// True if the object that `text` starts has this member, once it is repaired if it needs that.
bool has_member(std::string_view text, std::string_view key);

// A string or the digits of a number, since tracers write either for the other. Any other value is
// skipped. The view is valid until the next string is read.
std::string_view read_scalar(JsonReader& json);

}  // namespace flamekit::chrome_trace
