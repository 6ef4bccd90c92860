// The tables that docs/query.md describes, over a profile's own columns.
#pragma once

#include <set>
#include <span>

#include "model/origin.h"
#include "query/links.h"
#include "query/table.h"

namespace flamekit::query {

// All of it must outlive whatever it is given to. The profile must have its timeline.
struct Subject {
  const Profile& profile;
  std::span<const Origin> origins;
  MetricId metric{};  // the default, or the one that the user chose

  bool narrows_samples = false;  // `sample` has only that metric
  bool narrows_spans = false;    // so has `span`, if it is a metric of spans
};

// A number or a boolean as an integer or a double; all else as text.
Value value_of_tag(const Profile& profile, const TagSet& tag);

class ModelTables {
 public:
  explicit ModelTables(const Subject& subject);
  ModelTables(const ModelTables&) = delete;
  ModelTables& operator=(const ModelTables&) = delete;

  std::vector<Table>& all() { return tables_; }

  // Those that `sample` has rows of.
  std::set<MetricId> sample_metrics() const;

  // Those whose weights were read since the last call, from any table.
  std::set<MetricId> take_weighed_metrics();

 private:
  Table sample_table();
  Table span_table();
  Table allocation_table();
  Table flow_table();
  Table stack_table();
  Table label_table();

  Column metric_column(const JoinedRows& rows) const;
  Column weight_column(std::string_view name, const JoinedRows& rows);
  Value depth_of(StackId stack);

  const Profile& profile_;
  JoinedRows samples_;
  JoinedRows spans_;
  JoinedRows allocations_;
  Links links_{profile_, spans_};
  IdVector<MetricId, uint8_t> was_weighed_;
  std::vector<Table> tables_;
};

}  // namespace flamekit::query
