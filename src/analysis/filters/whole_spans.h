// Filters spans for an output that lists them and need not nest them, such as a table.
//
// A span that stays keeps its start and its end, so no duration is ever wrong. Its weight is what
// any other output would give its self time, so totals agree.
#pragma once

#include "analysis/filters/stack_editor.h"

namespace flamekit {

// Leaves each span the part of its self time that lies in the window.
void weigh_within(const StackTable& stacks, SampleTable& spans, TimeRange window);

// A span whose own frame an edit has removed is no span any more. Its weight goes to the span that
// it has become a part of, or without one to the samples that are returned. `edited` has each
// row's new stack, or `kNo`; the samples have new stacks too.
SampleTable dissolve_hidden_spans(const StackTable& stacks, SampleTable& spans,
                                  LargeVector<StackId>& edited, StackEditor& editor);

}  // namespace flamekit
