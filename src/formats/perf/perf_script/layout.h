// Which fields a file was printed with, and from that, what each of its lines is.
#pragma once

#include <string_view>

#include "formats/perf/perf_script/heading.h"

namespace flamekit::perf_script {

enum class LineKind : uint8_t {
  blank,
  comment,
  heading,
  frame,
  source_line,
  extra_fields,  // registers, branches, instructions or source text of the sample above
  unknown,
};

struct Line {
  LineKind kind = LineKind::unknown;
  Heading heading;
};

struct Layout {
  // What marks a heading. With neither, every line that is not something else is one.
  bool has_times = false;
  bool has_events = false;

  bool has_tids = true;
  bool has_chains = false;
  bool has_modules = false;
  bool has_headings = false;  // `-F ip,sym` prints only an empty line before each chain

  static Layout infer(std::string_view head);

  // Needs no earlier line, so a block can start at any heading.
  Line classify(std::string_view line) const;

  // Without call chains, the frame at the end of a heading. Empty if there is none.
  std::string_view frame_in(const Heading& heading) const;
};

}  // namespace flamekit::perf_script
