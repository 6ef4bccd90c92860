#include "model/builder.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/module_kind.h"

namespace flamekit {
namespace {

// Room that is never touched costs nothing, while each move touches all the memory again.
void make_room(SampleTable& table) {
  constexpr size_t kLarge = size_t{32} << 10;
  constexpr size_t kBoldUpTo = size_t{1} << 20;
  if (table.size() != kLarge) return;
  const auto reserve = [](auto& column) {
    if (!column.empty()) column.reserve(kBoldUpTo);
  };
  std::ranges::for_each(table.weights, reserve);
  reserve(table.stacks);
  reserve(table.tracks);
  reserve(table.times);
  reserve(table.ends);
  reserve(table.tags);
}

}  // namespace

void ProfileBuilder::note_details(const FrameInfo& info) {
  Details& details = profile_.details;
  if (!info.module.empty()) details.add(Detail::modules);
  if (!info.file.empty()) details.add(Detail::files);
  if (info.line != 0) details.add(Detail::lines);
  if (info.address != 0) details.add(Detail::addresses);
  if (info.inlined || (info.kind != FrameKind::user && info.kind != FrameKind::group)) {
    details.add(Detail::frame_kinds);
  }
}

FrameId ProfileBuilder::frame(const FrameInfo& info) {
  note_details(info);
  StringTable& strings = profile_.strings;
  Function function{.name = strings.intern(info.name)};
  Module module{.path = strings.intern(info.module)};
  Frame frame{.kind = info.kind, .inlined = info.inlined, .bare = info.bare};
  if (needs_.symbols) {
    function.symbol = profile_.symbols.intern(info.symbol);
    function.symbol_kind = info.symbol_kind;
  }
  if (needs_.verbatim && info.verbatim != info.symbol) {
    frame.verbatim = profile_.symbols.intern(info.verbatim);
  }
  if (needs_.files || needs_.locations) {
    function.file = strings.intern(info.file);
    function.first_line = info.first_line;
  }
  if (needs_.locations || info.bare != BareAddress::none) {
    module.build_id = strings.intern(info.build_id);
    module.mapping = info.mapping;
    frame.line = info.line;
    frame.address = info.address;
  }
  function.module = profile_.modules.intern(module);
  frame.function = profile_.functions.intern(function);
  return profile_.frames.intern(frame);
}

FrameId ProfileBuilder::symbol_frame(FrameInfo info) {
  if (info.verbatim.empty()) info.verbatim = info.symbol;
  info.symbol = without_offset(info.symbol);
  const bool is_label = info.symbol.empty() && !info.name.empty();
  if (info.symbol_kind == SymbolKind::label && !is_label) info.symbol_kind = SymbolKind::native;
  if (info.kind == FrameKind::user && is_kernel_module(info.module)) info.kind = FrameKind::kernel;
  if (info.kind == FrameKind::user && is_jit_module(info.module)) info.kind = FrameKind::jit;
  return frame(info);
}

StackId ProfileBuilder::stack(std::span<const FrameId> root_first) {
  StackId top = kEmptyStack;
  for (const FrameId frame : root_first) top = stack(top, frame);
  return top;
}

TrackId ProfileBuilder::thread(const ThreadInfo& info) {
  const Track track{.name = profile_.strings.intern(info.name),
                    .process_name = profile_.strings.intern(info.process_name),
                    .pid = info.pid,
                    .tid = info.tid,
                    .kind = info.kind,
                    .input = needs_.inputs ? profile_.strings.intern(info.input) : StringId{}};
  if (track.is_known()) profile_.details.add(Detail::threads);
  return profile_.tracks.intern(track);
}

void ProfileBuilder::rename_tracks(const std::function<void(ThreadInfo&)>& rename) {
  profile_.tracks.edit_all([&](TrackId id, Track& track) {
    if (id == TrackId{}) return;
    ThreadInfo info = describe(profile_, id);
    rename(info);
    track.name = profile_.strings.intern(info.name);
    track.process_name = profile_.strings.intern(info.process_name);
  });
}

TagSetId ProfileBuilder::tag(TagSetId rest, const TagInfo& info) {
  profile_.details.add(Detail::tags);
  if (!needs_.tags) return kNoTags;
  StringTable& strings = profile_.strings;
  return profile_.tag_sets.intern({rest, strings.intern(info.name), strings.intern(info.value),
                                   strings.intern(info.unit), info.kind});
}

TagSetId ProfileBuilder::join_tags(TagSetId first, TagSetId second) {
  for (const TagInfo& info : describe(profile_, second)) first = tag(first, info);
  return first;
}

MetricId ProfileBuilder::metric(std::string_view name, std::string_view unit) {
  if (const auto known = metric_ids_.find(name); known != metric_ids_.end()) {
    const std::string& known_unit = profile_.metrics[known->second].unit;
    if (known_unit != unit) {
      throw ContentError(
          fmt::format("the metric '{}' comes both in {} and in {}; read them separately", name,
                      known_unit, unit));
    }
    return known->second;
  }
  magnitudes_.add({});
  const MetricId id = profile_.metrics.add({.name = std::string(name), .unit = std::string(unit)});
  metric_ids_.emplace(name, id);
  return id;
}

void ProfileBuilder::set_sample_count(MetricId metric, MetricId count) {
  profile_.metrics[metric].sample_count = count;
}

void ProfileBuilder::set_event(MetricId metric, std::string_view event) {
  profile_.metrics[metric].event = event;
}

void ProfileBuilder::set_baseline(MetricId metric, MetricId baseline) {
  profile_.metrics[metric].baseline = baseline;
}

TableId ProfileBuilder::table(const std::vector<MetricId>& metrics, RowKind kind) {
  const auto [entry, is_new] =
      table_ids_.try_emplace({metrics, kind}, id_at<TableId>(rows_.size()));
  if (is_new) {
    profile_.tables.add({.kind = kind,
                         .metrics = metrics,
                         .weights = std::vector<LargeVector<Weight>>(metrics.size())});
    rows_.add({});
    if (kind == RowKind::allocations) profile_.details.add(Detail::lifetimes);
  }
  return entry->second;
}

// Returns the table's size if the row is new.
size_t ProfileBuilder::find_row(TableId table, const Sample& sample) {
  const SampleTable& samples = profile_.tables[table];
  RowIndex& index = rows_[table];
  const std::tuple wanted(sample.stack, sample.track, sample.tags);
  const size_t stack = index_of(sample.stack);
  if (stack >= has_row_.size()) has_row_.resize(2 * stack + 1);
  if (!has_row_[stack]) {
    has_row_[stack] = true;
    index.rows.prefetch(Hash()(wanted));  // for when it is indexed
    return samples.size();
  }
  const auto key_at = [&](size_t row) {
    return std::tuple(samples.stacks[row], samples.tracks[row], samples.tags_at(row));
  };
  const auto find_or_add = [&](const std::tuple<StackId, TrackId, TagSetId>& key) {
    return index.rows.find_or_add(
        Hash()(key), [&](RowId row) { return key_at(index_of(row)) == key; },
        [&] { return id_at<RowId>(index.indexed_rows++); });
  };
  while (index.indexed_rows < samples.size()) find_or_add(key_at(index.indexed_rows));
  return index_of(find_or_add(wanted));
}

void ProfileBuilder::add(TableId table, const Sample& sample, std::span<const Weight> weights) {
  SampleTable& samples = profile_.tables[table];
  if (sample.time != kNoTime) {
    profile_.details.add(Detail::times);
    cover_time(sample.time);
  }
  if (sample.end != kNoTime) cover_time(sample.end);

  const size_t row = needs_.timeline ? samples.size() : find_row(table, sample);
  if (row == samples.size()) {
    make_room(samples);
    samples.stacks.push_back(sample.stack);
    samples.tracks.push_back(sample.track);
    if (needs_.timeline) samples.times.push_back(sample.time);
    if (needs_.timeline && samples.has_ends()) samples.ends.push_back(sample.end);
    if (needs_.tags) samples.tags.push_back(sample.tags);
    for (auto& column : samples.weights) column.emplace_back();
  }
  for (size_t column = 0; column < weights.size(); ++column) {
    const MetricId metric = samples.metrics[column];
    if ((magnitudes_[metric] += weights[column].magnitude()) > Weight::limit()) {
      throw ContentError(
          fmt::format("the weights of '{}' add up to more than 10^25; scale them down",
                      profile_.metrics[metric].name));
    }
    samples.weights[column][row] += weights[column];
  }
}

CounterId ProfileBuilder::counter(const CounterInfo& info) {
  StringTable& strings = profile_.strings;
  return profile_.counters.intern({info.track, strings.intern(info.name),
                                   strings.intern(info.series), strings.intern(info.unit)});
}

void ProfileBuilder::add(const CounterReading& reading) {
  note({Detail::counters, Detail::times});
  cover_time(reading.time);
  if (needs_.timeline) profile_.readings.push_back(reading);
}

void ProfileBuilder::add_flow(std::string_view name, FlowEnd source, FlowEnd target) {
  note({Detail::flows, Detail::times});
  cover_time(source.time);
  cover_time(target.time);
  if (!needs_.flows) return;
  if (!needs_.timeline) source.stack = target.stack = kEmptyStack;
  profile_.flows.push_back({profile_.strings.intern(name), source, target});
}

Profile ProfileBuilder::finish() && {
  if (profile_.metrics.empty()) metric(units::kSamples, units::kSamples);
  rows_ = {};
  return std::move(profile_);
}

void ProfileBuilder::cover_time(Nanoseconds time) {
  const TimeRange range = profile_.time_range.value_or(TimeRange{time, time});
  profile_.time_range = {std::min(range.first, time), std::max(range.last, time)};
}

}  // namespace flamekit
