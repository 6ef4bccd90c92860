// The report of `flamekit top --by-label`.
#pragma once

#include "analysis/labels.h"
#include "render/reports/top.h"

namespace flamekit {

// Throws Error, with the nearest keys, if the profile has no such label.
LabelSplit split_by_label(const Profile& profile, std::string_view key);

// A value takes three columns: one for people, and its text and its unit for scripts.
void add_value_columns(std::vector<Column>& columns, ColumnKind kind);
void add_value_cells(ReportRow& row, std::string_view key, const LabelSplit& split,
                     LabelValueId value);

Report labels_report(const TopSubject& subject, const std::string& key, TopOrder order,
                     size_t most_rows);

}  // namespace flamekit
