// The field numbers of pprof's profile.proto, and the labels that stand for threads.
//
// Text is an index into the string table. Mappings, locations and functions go by ids of their own,
// in which 0 is none.
#pragma once

#include <cstdint>
#include <string_view>

#include "model/diagnostics.h"

namespace flamekit::pprof {

enum class ProfileField : uint32_t {
  sample_type = 1,
  sample,
  mapping,
  location,
  function,
  string,
  drop_frames,
  keep_frames,
  time,
  duration,
  period_type,
  period,
  comment,
  default_sample_type,
  doc_url,
};

enum class ValueTypeField : uint32_t { name = 1, unit };
enum class SampleField : uint32_t { location = 1, value, label };
enum class LabelField : uint32_t { key = 1, text, number, unit };
enum class LocationField : uint32_t { id = 1, mapping, address, line };
enum class LineField : uint32_t { function = 1, line };
enum class FunctionField : uint32_t { id = 1, name, system_name, file, first_line };

enum class MappingField : uint32_t {
  id = 1,
  start,
  end,
  file_offset,
  path,
  build_id,
  has_functions,
};

namespace labels {
inline constexpr std::string_view kThread = "thread";
inline constexpr std::string_view kProcess = "process";
inline constexpr std::string_view kTid = "tid";
inline constexpr std::string_view kPid = "pid";
}  // namespace labels

// Comments are words for the user, so they travel as a note, one to a line of its detail.
inline constexpr Reason kComments{Severity::note, "comments", "the profile says", ""};

}  // namespace flamekit::pprof
