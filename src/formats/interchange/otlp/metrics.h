// Sample types as metrics. A profile has one type, so a profiler that measures several things at
// once writes the same samples in several profiles. Those become the columns of one table.
#pragma once

#include "formats/interchange/otlp/tables.h"

namespace flamekit::otlp {

struct Column {
  MetricId metric{};
  const ProfileMessage* profile = nullptr;  // that has its values
  int64_t scale = 1;                        // from those to the metric's unit
};

// Their profiles have the same samples, apart from the values.
using Columns = std::vector<Column>;

// One for a whole input, so that a type is the same metric in all of its messages.
class MetricReader {
 public:
  explicit MetricReader(ProfileBuilder& profile) : profile_(profile) {}

  std::vector<Columns> tables_in(const ScopeProfiles& scope, const Tables& tables);

 private:
  Column column_of(const ProfileMessage& message, const Tables& tables);
  MetricId metric(std::string name, std::string_view unit);
  void explain_counts(Columns& columns, const StringTable& types_in_scope, const Tables& tables);

  ProfileBuilder& profile_;
  std::string counted_event_;  // what `samples` counts, once a profile has said so
};

}  // namespace flamekit::otlp
