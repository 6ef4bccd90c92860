// The line that starts a sample:
//
//   comm  pid/tid  [cpu]  misc  date time  seconds:  period  event:  rest
//
// Any field can be absent, and the command can hold spaces, digits and colons. So the parser finds
// an anchor (the time, else the event), and reads outward from it. Where words alone cannot tell a
// thread id from a period or from the end of a command, perf's column widths do.
#pragma once

#include <optional>
#include <string_view>

#include "base/text.h"
#include "model/profile.h"

namespace flamekit::perf_script {

inline constexpr std::string_view kOtherRecordPrefix = "PERF_RECORD_";

struct Heading {
  std::string_view command;
  int64_t pid = kUnknownTaskId;
  int64_t tid = kUnknownTaskId;
  Nanoseconds time = kNoTime;
  std::optional<Weight> period;
  std::string_view event;
  std::string_view rest;  // a tracepoint's arguments; without call chains, the one frame

  bool has_time() const { return time != kNoTime; }
  bool has_tid() const { return tid != kUnknownTaskId; }

  // `--show-task-events` and the like print these among the samples, whatever the fields.
  bool is_other_record() const { return event.starts_with(kOtherRecordPrefix); }
};

// Any line yields something: at worst, it is all command.
Heading parse_heading(std::string_view line, bool may_have_tid);

// Where the addresses that perf padded to their 16 columns start. With `-F +addr`, the first is
// the data's and the last is the instruction's.
struct PaddedAddresses {
  size_t first = kNotFound;
  size_t last = kNotFound;
};

PaddedAddresses find_padded_addresses(std::string_view text);

}  // namespace flamekit::perf_script
