// What a label's values cost. A row has only its own labels, as `--label` sees them: a span's cover
// its self time, and not the spans inside it.
#pragma once

#include <string>
#include <vector>

#include "analysis/weighed_stacks.h"

namespace flamekit {

enum class LabelValueId : uint32_t {};

inline constexpr LabelValueId kNoLabelValue{};  // of the rows that lack the key

struct LabelValue {
  std::string text;
  std::string unit;

  // `4096 bytes`.
  std::string with_unit() const { return unit.empty() ? text : text + " " + unit; }

  auto key() const { return std::tie(text, unit); }
  bool operator==(const LabelValue&) const = default;
};

// Numbers come first, by size, and then all else by its bytes.
bool comes_before(const LabelValue& a, const LabelValue& b);

// Gives each row one value of a key. Several on one row are one value together, `a, b`, so that no
// weight counts twice.
class LabelSplit {
 public:
  LabelSplit(const Profile& profile, std::string_view key);

  LabelValueId value_of(TagSetId tags);
  const LabelValue& operator[](LabelValueId id) const { return values_[id]; }

 private:
  const Profile& profile_;
  IdVector<TagSetId, TagSetId> last_with_key_;
  IdVector<TagSetId, LabelValueId> known_;
  Dictionary<LabelValueId, LabelValue> values_;
};

struct ValueCost {
  LabelValueId value{};
  Cost cost;
  std::string_view hottest;  // the function with the most self cost
  Weight hottest_self;
};

// For each value that has a cost, in no useful order.
std::vector<ValueCost> costs_by_value(const Profile& profile, MetricId metric, LabelSplit& split);

struct KeySummary {
  struct Value {
    LabelValue value;
    Weight total;
  };

  std::string_view key;
  MetricId metric{};  // the one asked for, unless only the rows of others have the key
  Weight total;       // of the rows with the key
  size_t distinct = 0;
  bool has_more = false;         // it had more values than were kept in reading
  std::vector<Value> commonest;  // heaviest first
};

// The keys of `metric` come first, heaviest first.
std::vector<KeySummary> summarize_labels(const Profile& profile, MetricId metric,
                                         size_t most_values);

}  // namespace flamekit
