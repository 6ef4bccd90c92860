#include "query/model_tables.h"

#include <map>

#include "analysis/roots.h"
#include "analysis/span_table.h"
#include "analysis/view.h"
#include "base/text.h"

namespace flamekit::query {
namespace {

using enum ColumnType;
using Row = JoinedRows::Row;

// What the input does not say is null.
Value unless(int64_t value, int64_t unknown) { return value == unknown ? Value() : value; }
Value text_or_null(std::string_view value) { return value.empty() ? Value() : value; }

template <Id I>
Value id_value(I id) {
  return int64_t{index_of(id)};
}

template <class Enum>
Value word_for(Enum value, std::initializer_list<std::string_view> words) {
  return words.begin()[static_cast<size_t>(value)];
}

Column id_column() {
  return {"id", row_number, [](size_t row) { return static_cast<int64_t>(row); }};
}

template <class Entries>
decltype(auto) entry_at(const Entries& entries, size_t row) {
  if constexpr (requires { typename Entries::IdType; }) {
    return entries[id_at<typename Entries::IdType>(row)];
  } else {
    return entries[row];
  }
}

// Makes columns that read a field of the entry that has the row's number.
template <class Entries>
auto columns_over(const Entries& entries) {
  return [&entries](std::string_view name, ColumnType type, auto read,
                    Sharing sharing = Sharing::few) {
    const auto at = [&entries, read](size_t row) -> Value { return read(entry_at(entries, row)); };
    return Column{name, type, at, sharing};
  };
}

template <class Entries>
auto size_of(const Entries& entries) {
  return [&entries] { return entries.size(); };
}

Column time_column(const JoinedRows& rows) {
  return columns_over(rows)("time", integer, [](Row row) { return unless(row.time(), kNoTime); });
}

Column duration_column(const JoinedRows& rows) {
  return columns_over(rows)("dur", number, [](Row row) {
    int64_t duration = 0;
    if (row.time() == kNoTime || row.end() == kNoTime) return Value();
    if (!__builtin_sub_overflow(row.end(), row.time(), &duration)) return Value(duration);
    return value_of(Weight(row.end()) - Weight(row.time()));
  });
}

Column track_column(const JoinedRows& rows) {
  return columns_over(rows)(
      "track", integer, [](Row row) { return id_value(row.track()); }, Sharing::many);
}

Column stack_column(const JoinedRows& rows) {
  return columns_over(rows)("stack", integer, [](Row row) { return id_value(row.stack()); });
}

Column labels_column(const JoinedRows& rows) {
  return columns_over(rows)(
      "labels", integer, [](Row row) { return unless(index_of(row.tags()), index_of(kNoTags)); });
}

Table counter_table(const Profile& profile) {
  const auto column = columns_over(profile.readings);
  const auto text_column = [&](std::string_view name, StringId Counter::* field) {
    const auto read = [&profile, field](const CounterReading& reading) {
      return text_or_null(profile.strings[profile.counters[reading.counter].*field]);
    };
    return column(name, text, read, Sharing::many);
  };
  const auto track_of = [&profile](const CounterReading& reading) {
    return id_value(profile.counters[reading.counter].track);
  };
  return {"counter",
          size_of(profile.readings),
          {column("time", integer, [](const auto& entry) { return unless(entry.time, kNoTime); }),
           column("track", integer, track_of, Sharing::many), text_column("name", &Counter::name),
           text_column("series", &Counter::series),
           column("value", number, [](const auto& entry) { return value_of(entry.value); }),
           text_column("unit", &Counter::unit)}};
}

Table track_table(const Profile& profile) {
  const auto column = columns_over(profile.tracks);
  const auto text_column = [&](std::string_view name, StringId Track::* field) {
    return column(name, text, [&profile, field](const Track& track) {
      return text_or_null(profile.strings[track.*field]);
    });
  };
  const auto process_of = [&profile, names = process_names(profile)](size_t row) {
    return text_or_null(profile.strings[names[id_at<TrackId>(row)]]);
  };
  const auto tid_of = [](const Track& track) {
    return track.kind == TrackKind::thread ? unless(track.tid, kUnknownTaskId) : Value();
  };
  const auto kind_of = [](const Track& track) {
    return track.is_known() ? word_for(track.kind, {"thread", "async"}) : Value();
  };
  return {
      "track",
      size_of(profile.tracks),
      {id_column(),
       text_column("name", &Track::name),
       column("tid", integer, tid_of),
       {"process", text, process_of},
       column("pid", integer, [](const Track& track) { return unless(track.pid, kUnknownTaskId); }),
       column("kind", text, kind_of, Sharing::many),
       text_column("input", &Track::input)}};
}

Table frame_table(const Profile& profile) {
  const auto column = columns_over(profile.frames);
  const auto by_id = [&](std::string_view name, std::string_view (Profile::*read)(FrameId) const) {
    return Column{name, text, [&profile, read](size_t row) {
                    return text_or_null((profile.*read)(id_at<FrameId>(row)));
                  }};
  };
  const auto file_of = [&profile](const Frame& frame) {
    return text_or_null(profile.strings[profile.functions[frame.function].file]);
  };
  const auto address_of = [](const Frame& frame) {
    return unless(static_cast<int64_t>(frame.address), 0);
  };
  const auto kind_of = [](const Frame& frame) {
    return word_for(frame.kind, {"user", "kernel", "jit", "waker", "group"});
  };
  const auto is_inlined = [](const Frame& frame) { return int64_t{frame.inlined ? 1 : 0}; };
  return {"frame",
          size_of(profile.frames),
          {id_column(), by_id("name", &Profile::name_of), by_id("symbol", &Profile::symbol_of),
           by_id("module", &Profile::module_of), column("file", text, file_of),
           column("line", integer, [](const Frame& frame) { return unless(frame.line, 0); }),
           column("address", integer, address_of), column("kind", text, kind_of, Sharing::many),
           column("inlined", integer, is_inlined, Sharing::many)}};
}

Table metric_table(const Profile& profile) {
  const std::vector<MetricId> listed = listed_metrics(profile);
  const auto text_column = [&](std::string_view name, std::string Metric::* field) {
    return Column{name, text, [&profile, listed, field](size_t row) {
                    return std::string_view(profile.metrics[listed[row]].*field);
                  }};
  };
  return {"metric",
          [count = listed.size()] { return count; },
          {text_column("name", &Metric::name), text_column("unit", &Metric::unit)}};
}

// An input that was given twice is one row, so that a join with `track` repeats nothing.
Table input_table(std::span<const Origin> origins) {
  std::map<std::string_view, const Origin*> by_name;
  for (const Origin& origin : origins) by_name.emplace(origin.name, &origin);
  std::vector<const Origin*> distinct;
  distinct.reserve(by_name.size());
  for (const auto& entry : by_name) distinct.push_back(entry.second);
  return {
      "input",
      [count = distinct.size()] { return count; },
      {{"name", text, [distinct](size_t row) { return text_or_null(distinct[row]->name); }},
       {"format", text, [distinct](size_t row) { return text_or_null(distinct[row]->format); }}}};
}

}  // namespace

Value value_of_tag(const Profile& profile, const TagSet& tag) {
  const std::string_view value = profile.strings[tag.value];
  if (tag.kind == TagKind::boolean) return int64_t{value == "true" ? 1 : 0};
  if (tag.kind == TagKind::integer) {
    // One past 63 bits is an id or an address, which a double would round.
    if (const auto whole = parse_integer<int64_t>(value)) return *whole;
  } else if (tag.kind == TagKind::real) {
    if (const auto real = parse_real(value)) return *real;
  }
  return value;
}

ModelTables::ModelTables(const Subject& subject)
    : profile_(subject.profile), was_weighed_(profile_.metrics.size()) {
  const std::vector<MetricId> shown =
      subject.narrows_samples ? std::vector{subject.metric} : listed_metrics(profile_);
  const bool narrows_spans =
      subject.narrows_spans && std::ranges::count(span_metrics(profile_), subject.metric) > 0;
  for (const SampleTable& table : profile_.tables) {
    if (table.size() == 0) continue;
    for (size_t column = 0; column < table.metrics.size(); ++column) {
      if (std::ranges::count(shown, table.metrics[column]) > 0) samples_.add(table, column);
    }
    if (table.kind == RowKind::spans &&
        (!narrows_spans || table.metrics.front() == subject.metric)) {
      spans_.add(table, 0);
    }
    if (table.kind == RowKind::allocations) allocations_.add(table, 0);
  }
  tables_ = {
      sample_table(), span_table(),           allocation_table(),          counter_table(profile_),
      flow_table(),   track_table(profile_),  frame_table(profile_),       stack_table(),
      label_table(),  metric_table(profile_), input_table(subject.origins)};
}

std::set<MetricId> ModelTables::sample_metrics() const {
  std::set<MetricId> metrics;
  for (const auto& part : samples_.parts()) metrics.insert(part.table->metrics[part.column]);
  return metrics;
}

std::set<MetricId> ModelTables::take_weighed_metrics() {
  std::set<MetricId> metrics;
  for (const MetricId id : ids_of(was_weighed_)) {
    if (std::exchange(was_weighed_[id], 0) != 0) metrics.insert(id);
  }
  return metrics;
}

Column ModelTables::metric_column(const JoinedRows& rows) const {
  const auto read = [this](Row row) {
    return std::string_view(profile_.metrics[row.metric()].name);
  };
  return columns_over(rows)("metric", text, read, Sharing::many);
}

Column ModelTables::weight_column(std::string_view name, const JoinedRows& rows) {
  Column column = columns_over(rows)(name, number, [](Row row) { return value_of(row.weight()); });
  column.note_read = [this, &rows](size_t row) { was_weighed_[rows[row].metric()] = 1; };
  return column;
}

Value ModelTables::depth_of(StackId stack) {
  return unless(int64_t{links_.frames_in(stack)} - 1, -1);
}

Table ModelTables::sample_table() {
  const auto kind_of = [](Row row) {
    return word_for(row.table.kind, {"sample", "span", "instant", "allocation"});
  };
  return {"sample",
          size_of(samples_),
          {time_column(samples_), track_column(samples_), stack_column(samples_),
           metric_column(samples_), weight_column("weight", samples_),
           columns_over(samples_)("kind", text, kind_of, Sharing::many), labels_column(samples_)},
          [this](size_t row) { samples_.prefetch(row); }};
}

Table ModelTables::span_table() {
  const auto column = columns_over(spans_);
  const auto name_of = [this](Row row) {
    return profile_.name_of(profile_.stacks.frame(row.stack()));
  };
  const auto category_of = [this](Row row) {
    return text_or_null(profile_.module_of(profile_.stacks.frame(row.stack())));
  };
  const auto depth = [this](Row row) { return depth_of(row.stack()); };
  return {
      "span",
      size_of(spans_),
      {id_column(),
       {"parent", integer, [this](size_t row) { return unless(links_.parent_of(row), kNoSpan); }},
       track_column(spans_),
       column("name", text, name_of, Sharing::many),
       column("category", text, category_of, Sharing::many),
       time_column(spans_),
       duration_column(spans_),
       weight_column("self_dur", spans_),
       column("depth", integer, depth, Sharing::many),
       stack_column(spans_),
       metric_column(spans_),
       labels_column(spans_)},
      [this](size_t row) { spans_.prefetch(row); }};
}

Table ModelTables::allocation_table() {
  return {"allocation",
          size_of(allocations_),
          {time_column(allocations_), duration_column(allocations_), track_column(allocations_),
           stack_column(allocations_), weight_column("weight", allocations_),
           labels_column(allocations_)}};
}

Table ModelTables::flow_table() {
  const auto column = columns_over(profile_.flows);
  const auto span = [&](std::string_view name, FlowEndId (*end_of)(size_t)) {
    return Column{name, integer, [this, end_of](size_t row) {
                    return unless(links_.span_holding(end_of(row)), kNoSpan);
                  }};
  };
  const auto track = [&](std::string_view name, FlowEnd Flow::* end) {
    const auto read = [end](const Flow& flow) { return id_value((flow.*end).track); };
    return column(name, integer, read, Sharing::many);
  };
  const auto time = [&](std::string_view name, FlowEnd Flow::* end) {
    return column(name, integer, [end](const Flow& flow) { return (flow.*end).time; });
  };
  const auto name_of = [this](const Flow& flow) {
    return text_or_null(profile_.strings[flow.name]);
  };
  return {"flow",
          size_of(profile_.flows),
          {column("name", text, name_of, Sharing::many), span("source", source_of_flow),
           track("source_track", &Flow::source), time("source_time", &Flow::source),
           span("target", target_of_flow), track("target_track", &Flow::target),
           time("target_time", &Flow::target)}};
}

Table ModelTables::stack_table() {
  const auto column = [](std::string_view name, auto read, Sharing sharing = Sharing::few) {
    const auto at = [read](size_t row) { return row == 0 ? Value() : read(id_at<StackId>(row)); };
    return Column{name, integer, at, sharing};
  };
  const StackTable& stacks = profile_.stacks;
  return {
      "stack",
      size_of(stacks),
      {id_column(),
       column("parent", [&stacks](StackId id) { return unless(index_of(stacks.parent(id)), 0); }),
       column("frame", [&stacks](StackId id) { return id_value(stacks.frame(id)); }),
       column("depth", [this](StackId id) { return depth_of(id); }, Sharing::many)}};
}

Table ModelTables::label_table() {
  const auto tag_at = [this](size_t row) { return profile_.tag_sets[links_.tags()[row].tag]; };
  const StringTable& strings = profile_.strings;
  return {
      "label",
      [this] { return links_.tags().size(); },
      {{"labels", integer, [this](size_t row) { return id_value(links_.tags()[row].set); }},
       {"key", text, [&strings, tag_at](size_t row) { return strings[tag_at(row).name]; },
        Sharing::many},
       {"value", any, [this, tag_at](size_t row) { return value_of_tag(profile_, tag_at(row)); }},
       {"unit", text,
        [&strings, tag_at](size_t row) { return text_or_null(strings[tag_at(row).unit]); },
        Sharing::many}}};
}

}  // namespace flamekit::query
