#include "model/stored_rows.h"

#include "model/merge.h"

namespace flamekit {
namespace {

using RowGroup = std::tuple<TableId, StackId, TrackId, TagSetId>;

std::vector<RowGroup> groups_in_order(const Profile& profile) {
  std::vector<RowGroup> groups;
  for (const TableId id : ids_of(profile.tables)) {
    const SampleTable& table = profile.tables[id];
    for (size_t row = 0; row < table.size(); ++row)
      groups.emplace_back(id, table.stacks[row], table.tracks[row], table.tags_at(row));
  }
  return groups;
}

SampleTable without_rows(const SampleTable& table) {
  return {.kind = table.kind,
          .metrics = table.metrics,
          .weights = std::vector<LargeVector<Weight>>(table.metrics.size())};
}

}  // namespace

Profile StoredRows::stand_ins() const {
  Needs needs = sums_->needs();
  needs.timeline = true;
  Profile profile = copy_profile(sums_->profile(), needs);
  Nanoseconds next = first_time();
  for (SampleTable& table : profile.tables) {
    for (Nanoseconds& time : table.times) time = next++;
  }
  return profile;
}

TableStream StoredRows::rows_for(const Profile& shaped) const {
  const std::vector<RowGroup> origins = groups_in_order(sums_->profile());
  auto moves = std::make_shared<HashMap<RowGroup, RowGroup>>();
  for (const TableId id : ids_of(shaped.tables)) {
    const SampleTable& table = shaped.tables[id];
    for (size_t row = 0; row < table.size(); ++row) {
      moves->emplace(origins[static_cast<size_t>(table.times[row] - first_time())],
                     RowGroup{id, table.stacks[row], table.tracks[row], table.tags_at(row)});
    }
  }

  return [this, &shaped, moves](const std::function<void(SampleTable&)>& take) {
    constexpr size_t kRowsAtOnce = 16'384;
    IdVector<TableId, SampleTable> batches;
    for (const SampleTable& table : shaped.tables) batches.add(without_rows(table));
    rows_([&](TableId table, const Sample& sample, std::span<const Weight> weights) {
      const auto move = moves->find(RowGroup{table, sample.stack, sample.track, sample.tags});
      if (move == moves->end()) return;  // a filter has dropped it
      const auto [new_table, stack, track, tags] = move->second;
      SampleTable& batch = batches[new_table];
      batch.stacks.push_back(stack);
      batch.tracks.push_back(track);
      batch.times.push_back(sample.time);
      if (batch.has_ends()) batch.ends.push_back(sample.end);
      if (!shaped.tables[new_table].tags.empty()) batch.tags.push_back(tags);
      for (size_t i = 0; i < weights.size(); ++i) batch.weights[i].push_back(weights[i]);
      if (batch.size() < kRowsAtOnce) return;
      take(batch);
      batch = without_rows(batch);
    });
    for (SampleTable& batch : batches) take(batch);
  };
}

}  // namespace flamekit
