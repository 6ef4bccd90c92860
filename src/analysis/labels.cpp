#include "analysis/labels.h"

#include <algorithm>

#include "base/label_marks.h"
#include "base/text.h"

namespace flamekit {
namespace {

LabelValue value_in(const Profile& profile, const TagSet& set) {
  return {std::string(profile.strings[set.value]), std::string(profile.strings[set.unit])};
}

LabelValue joined(std::vector<LabelValue> values) {
  std::ranges::sort(values, comes_before);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  if (values.size() == 1) return values.front();
  std::vector<std::string> texts;
  std::ranges::transform(values, std::back_inserter(texts), &LabelValue::with_unit);
  return {join(texts, ", ")};
}

// A set counts once, however often it has the key or the value.
struct TagSum {
  void add(TagSetId tags, Weight weight) {
    if (std::exchange(last, tags) != tags) total += weight;
  }

  Weight total;
  TagSetId last = kNoTags;
};

struct KeyTally {
  TagSum sum;
  HashMap<std::tuple<StringId, StringId>, TagSum> values;  // with their units
};

// What one metric's rows say of each key and value.
class LabelCensus {
 public:
  LabelCensus(const Profile& profile, MetricId metric) : profile_(profile), metric_(metric) {
    IdVector<TagSetId, std::optional<Weight>> weights(profile.tag_sets.size());
    for (const SampleTable& table : profile.tables) {
      const LargeVector<Weight>* column = table.column(metric);
      for (size_t row = 0; column != nullptr && row < table.tags.size(); ++row) {
        std::optional<Weight>& weight = weights[table.tags[row]];
        weight = weight.value_or(Weight()) + (*column)[row];
      }
    }
    for (const TagSetId tags : ids_of(weights)) {
      if (weights[tags]) count(tags, *weights[tags]);
    }
  }

  std::vector<KeySummary> summaries(size_t most_values) const {
    std::vector<KeySummary> all;
    for (const auto& [key, tally] : keys_) all.push_back(summarize(key, tally, most_values));
    std::ranges::sort(all, {}, [](const KeySummary& summary) {
      return std::tuple(Weight() - summary.total.magnitude(), summary.key);
    });
    return all;
  }

 private:
  void count(TagSetId tags, Weight weight) {
    for (TagSetId id = tags; id != kNoTags; id = profile_.tag_sets[id].rest) {
      const TagSet& set = profile_.tag_sets[id];
      KeyTally& tally = keys_[set.name];
      tally.sum.add(tags, weight);
      tally.values[{set.value, set.unit}].add(tags, weight);
    }
  }

  KeySummary summarize(StringId key, const KeyTally& tally, size_t most_values) const {
    KeySummary summary{profile_.strings[key], metric_, tally.sum.total};
    std::vector<std::tuple<Weight, std::string_view, std::string_view, Weight>> ranked;
    for (const auto& [value, sum] : tally.values) {
      const std::string_view text = profile_.strings[std::get<0>(value)];
      if (text == kOtherValues) {
        summary.has_more = true;
        continue;
      }
      ranked.emplace_back(Weight() - sum.total.magnitude(), text,
                          profile_.strings[std::get<1>(value)], sum.total);
    }
    summary.distinct = ranked.size();
    const auto end = ranked.begin() + static_cast<ptrdiff_t>(std::min(ranked.size(), most_values));
    std::ranges::partial_sort(ranked, end);
    for (const auto& [rank, text, unit, total] : std::span(ranked.begin(), end))
      summary.commonest.push_back({{std::string(text), std::string(unit)}, total});
    return summary;
  }

  const Profile& profile_;
  MetricId metric_;
  HashMap<StringId, KeyTally> keys_;
};

}  // namespace

bool comes_before(const LabelValue& a, const LabelValue& b) {
  const auto rank = [](const LabelValue& value) {
    const std::optional<Weight> number = Weight::parse(value.text);
    return std::tuple(!number, number.value_or(Weight()), value.key());
  };
  return rank(a) < rank(b);
}

LabelSplit::LabelSplit(const Profile& profile, std::string_view key)
    : profile_(profile),
      last_with_key_(profile.tag_sets.size(), kNoTags),
      known_(profile.tag_sets.size(), kNo<LabelValueId>) {
  // Only a number has a unit, so no real value is like this one.
  known_[kNoTags] = values_.intern({"", std::string(key)});
  for (const TagSetId id : ids_of(profile.tag_sets)) {
    const TagSet& set = profile.tag_sets[id];
    last_with_key_[id] = profile.strings[set.name] == key ? id : last_with_key_[set.rest];
  }
}

LabelValueId LabelSplit::value_of(TagSetId tags) {
  const TagSetId last = last_with_key_[tags];
  if (known_[last] != kNo<LabelValueId>) return known_[last];
  std::vector<LabelValue> values;
  for (TagSetId id = last; id != kNoTags; id = last_with_key_[profile_.tag_sets[id].rest])
    values.push_back(value_in(profile_, profile_.tag_sets[id]));
  return known_[last] = values_.intern(joined(std::move(values)));
}

std::vector<ValueCost> costs_by_value(const Profile& profile, MetricId metric, LabelSplit& split) {
  const std::optional<MetricId> count = sample_count_of(profile, metric);
  std::vector<ValueCost> costs;
  HashMap<std::tuple<LabelValueId, StringId>, Weight> selves;  // by a function's name
  for (const SampleTable& table : profile.tables) {
    const LargeVector<Weight>* weights = table.column(metric);
    const LargeVector<Weight>* samples = count ? table.column(*count) : nullptr;
    for (size_t row = 0; weights != nullptr && row < table.size(); ++row) {
      const LabelValueId value = split.value_of(table.tags_at(row));
      while (costs.size() <= index_of(value)) costs.push_back({id_at<LabelValueId>(costs.size())});
      costs[index_of(value)].cost +=
          {(*weights)[row], samples != nullptr ? (*samples)[row] : Weight()};
      const StackId stack = table.stacks[row];
      const StringId leaf =
          stack == kEmptyStack
              ? kNo<StringId>
              : profile.functions[profile.frames[profile.stacks.frame(stack)].function].name;
      selves[{value, leaf}] += (*weights)[row];
    }
  }
  for (const auto& [key, self] : selves) {
    const auto& [value, leaf] = key;
    const std::string_view name = leaf == kNo<StringId> ? kNoStackName : profile.strings[leaf];
    ValueCost& cost = costs[index_of(value)];
    // Of two that cost the same, the first by name.
    if (std::tuple(self.magnitude(), cost.hottest) >
        std::tuple(cost.hottest_self.magnitude(), name)) {
      cost.hottest = name;
      cost.hottest_self = self;
    }
  }
  std::erase_if(costs, [](const ValueCost& cost) { return cost.hottest_self.is_zero(); });
  return costs;
}

std::vector<KeySummary> summarize_labels(const Profile& profile, MetricId metric,
                                         size_t most_values) {
  if (profile.tag_sets.size() == 1) return {};
  std::vector<KeySummary> summaries = LabelCensus(profile, metric).summaries(most_values);
  HashMap<std::string_view, bool> seen;
  for (const KeySummary& summary : summaries) seen[summary.key];
  std::vector<std::pair<RowKind, MetricId>> others;  // so that spans come before instants
  for (const SampleTable& table : profile.tables) {
    if (!table.metrics.empty() && table.column(metric) == nullptr)
      others.emplace_back(table.kind, table.metrics.front());
  }
  std::ranges::sort(others);
  for (const auto& [kind, other] : others) {
    for (KeySummary& summary : LabelCensus(profile, other).summaries(most_values)) {
      if (seen.try_emplace(summary.key).second) summaries.push_back(std::move(summary));
    }
  }
  return summaries;
}

}  // namespace flamekit
