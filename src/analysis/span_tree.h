// How the rows of a table of spans lie inside one another.
#pragma once

#include "model/profile.h"

namespace flamekit {

inline constexpr uint32_t kNoParentRow = UINT32_MAX;

// False where spans were added up as they were read.
inline bool has_timed_spans(const SampleTable& table) {
  return table.kind == RowKind::spans && !table.times.empty();
}

// For each row, the row of the span that directly encloses it. The table must have its times.
LargeVector<uint32_t> find_parent_rows(const StackTable& stacks, const SampleTable& spans);

// The spans as timed samples, one for each stretch of self time. Totals stay the same.
SampleTable slices_of(const StackTable& stacks, const SampleTable& spans);

// Replaces every table of timed spans with its slices.
void slice_spans(Profile& profile);

}  // namespace flamekit
