// The filters: one vocabulary for every command and output. docs/filters.md defines each.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "model/builder.h"

namespace flamekit {

// From `start` up to but not including `end`.
struct Interval {
  // `1.5s..3s`, `..200ms` or `2s..`. Throws UsageError, naming `option`.
  static Interval parse(std::string_view text, std::string_view option);

  bool holds(Nanoseconds time) const { return time >= start && time < end; }

  Nanoseconds start = 0;
  Nanoseconds end = INT64_MAX;
};

struct LabelFilter {
  // `KEY=PATTERN`.
  static LabelFilter parse(std::string_view text);

  std::string key;
  Pattern value;
};

struct Renaming {
  // `PATTERN=REPLACEMENT`, split at the last equals sign that has no backslash before it.
  static Renaming parse(std::string_view text);

  Pattern pattern;
  std::string replacement;
};

enum class Granularity : uint8_t { function, line, file, module };

// Which rows stay. Times count from the profile's start.
struct Selection {
  bool is_empty() const;
  bool goes_by_time() const { return time || goes_by_lifetime(); }
  bool goes_by_lifetime() const { return born || freed || lived || never_freed; }

  std::vector<Pattern> focus;  // all of these, and of the labels; any of each other list
  std::vector<Pattern> ignore;
  std::vector<Pattern> threads;
  std::vector<Pattern> processes;
  std::vector<LabelFilter> labels;
  bool no_idle = false;
  std::optional<Interval> time;
  std::optional<Interval> born;
  std::optional<Interval> freed;
  std::optional<Interval> lived;
  bool never_freed = false;
};

// What becomes of their stacks.
struct StackEdits {
  bool is_empty() const { return renamings.empty() && !merge_pools && !moves_frames(); }
  bool moves_frames() const;

  std::vector<Pattern> hide;
  std::vector<Pattern> show_from;
  std::vector<Pattern> prune_from;
  std::vector<Renaming> renamings;
  bool collapse_recursion = false;
  bool no_inline = false;
  bool no_kernel = false;
  bool merge_pools = false;
  std::string root_label;
  std::optional<Granularity> granularity;
};

struct Filters {
  bool is_empty() const { return select.is_empty() && edit.is_empty(); }
  bool drops_rows() const { return !select.is_empty() || !edit.show_from.empty(); }

  // What a profile must be read with, for these filters and then an output that needs `output`.
  Needs needs(Needs output) const;

  Selection select;
  StackEdits edit;
};

}  // namespace flamekit
