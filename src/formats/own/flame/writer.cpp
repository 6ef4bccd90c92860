#include "formats/own/flame/writer.h"

#include <algorithm>

#include "base/error.h"
#include "formats/own/flame/columns.h"
#include "formats/own/flame/layout.h"

namespace flamekit::flame {
namespace {

Int128 plus_one_or_zero(std::optional<MetricId> id) { return id ? index_of(*id) + Int128{1} : 0; }

// A clock that stepped back must not make a file that cannot be read.
Int128 length_of(Nanoseconds start, Nanoseconds end) {
  return start == kNoTime || end == kNoTime ? -1 : std::max<Int128>(Int128{end} - start, 0);
}

// Gives a column of one field of a dictionary's entries.
template <class Table, class Field>
auto field_of(const Table& table, Field field) {
  return [&table, field](size_t row) -> decltype(auto) {
    return std::invoke(field, table[id_at<typename Table::IdType>(row)]);
  };
}

class FileWriter {
 public:
  FileWriter(const Profile& profile, MetricId metric, const Diagnostics& notes, Output& output)
      : profile_(profile),
        metric_(metric),
        notes_(notes),
        output_(output),
        origin_(profile_.time_range ? profile_.time_range->first : 0) {}

  // A section comes after all that it refers to.
  void write(const TableStream& streamed_rows) {
    std::string header(kMagic);
    append_little_endian(header, kVersion);
    output_.write(header);
    write_metrics();
    write_head();
    write_notes();
    write_code();
    write_tracks();
    write_tags();
    write_counters();
    if (streamed_rows) {
      streamed_rows([this](const SampleTable& table) { write_rows(table); });
    } else {
      for (const SampleTable& table : profile_.tables) write_rows(table);
    }
    write_flows();
    section(sections::kEnd, "");
  }

 private:
  void section(std::string_view name, std::string_view body) {
    if (body.size() > UINT32_MAX) throw Error("the names are too long for a .flame file");
    std::string header(name);
    append_little_endian(header, static_cast<uint32_t>(body.size()));
    output_.write(header);
    output_.write(body);
  }

  // As many sections as it takes to hold the rows from `first` up to `last`.
  void rows(std::string_view name, size_t first, size_t last,
            const std::function<void(ColumnWriter&)>& fill) {
    for (; first < last; first += kMostSectionRows) {
      ColumnWriter columns(first, std::min(last, first + kMostSectionRows));
      fill(columns);
      section(name, columns.bytes());
    }
  }

  // Each field is a column of numbers.
  template <class Table, class... Fields>
  static void fields(ColumnWriter& columns, const Table& table, Fields... each) {
    (columns.numbers(field_of(table, each)), ...);
  }

  template <class Table, class... Fields>
  void dictionary(std::string_view name, size_t first, const Table& table, Fields... each) {
    rows(name, first, table.size(),
         [&](ColumnWriter& columns) { fields(columns, table, each...); });
  }

  Int128 since_origin(Nanoseconds time) const {
    return time == kNoTime ? -1 : Int128{time} - origin_;
  }

  void write_metrics() {
    const auto& metrics = profile_.metrics;
    rows(sections::kMetrics, 0, metrics.size(), [&](ColumnWriter& columns) {
      for (const auto text : {&Metric::name, &Metric::unit, &Metric::event}) {
        columns.texts(field_of(metrics, text));
      }
      for (const auto link : {&Metric::sample_count, &Metric::baseline}) {
        columns.numbers([&](size_t row) { return plus_one_or_zero(field_of(metrics, link)(row)); });
      }
      columns.weights(field_of(metrics, &Metric::period));
    });
  }

  void write_head() {
    rows(sections::kHead, 0, 1, [&](ColumnWriter& columns) {
      columns.number(index_of(metric_));
      columns.number(profile_.details.bits());
      columns.number(static_cast<Int128>(profile_.default_root));
      columns.number(profile_.spells_kinds ? 1 : 0);
      columns.number(origin_);
      columns.number(profile_.time_range ? since_origin(profile_.time_range->last) : -1);
    });
  }

  void write_notes() {
    const std::span<const Diagnostic> notes = notes_.entries();
    rows(sections::kNotes, 0, notes.size(), [&](ColumnWriter& columns) {
      columns.numbers([&](size_t row) { return notes[row].reason.severity; });
      for (const auto text : {&Reason::code, &Reason::what, &Reason::cure}) {
        columns.texts([&](size_t row) { return notes[row].reason.*text; });
      }
      for (const auto text : {&Diagnostic::file, &Diagnostic::first_detail}) {
        columns.texts([&](size_t row) { return std::string_view(notes[row].*text); });
      }
      columns.numbers([&](size_t row) { return notes[row].first_place.kind; });
      columns.numbers([&](size_t row) { return notes[row].first_place.position; });
      columns.numbers([&](size_t row) { return notes[row].count; });
    });
  }

  void write_functions() {
    const auto& functions = profile_.functions;
    const auto symbol = field_of(functions, &Function::symbol);
    rows(sections::kFunctions, 0, functions.size(), [&](ColumnWriter& columns) {
      fields(columns, functions, &Function::name, &Function::module, &Function::file,
             &Function::first_line);
      columns.texts([&](size_t row) { return profile_.symbols[symbol(row)]; });
      fields(columns, functions, &Function::symbol_kind);
    });
  }

  // A frame's text is mostly its symbol and a short offset, so only what differs is stored.
  void write_frames() {
    const auto& frames = profile_.frames;
    const auto verbatim = [&](size_t row) {
      return profile_.symbols[frames[id_at<FrameId>(row)].verbatim];
    };
    const auto shared = [&](size_t row) {
      const std::string_view text = verbatim(row);
      const std::string_view symbol = profile_.symbol_of(id_at<FrameId>(row));
      return static_cast<size_t>(std::ranges::mismatch(text, symbol).in1 - text.begin());
    };
    rows(sections::kFrames, 0, frames.size(), [&](ColumnWriter& columns) {
      fields(columns, frames, &Frame::function, &Frame::line, &Frame::address, &Frame::kind,
             &Frame::inlined);
      columns.numbers(shared);
      columns.texts([&](size_t row) { return verbatim(row).substr(shared(row)); });
      fields(columns, frames, &Frame::bare);
    });
  }

  void write_code() {
    rows(sections::kStrings, 1, profile_.strings.size(), [&](ColumnWriter& columns) {
      columns.texts([&](size_t row) { return profile_.strings[id_at<StringId>(row)]; });
    });
    dictionary(
        sections::kModules, 1, profile_.modules, &Module::path, &Module::build_id,
        [](const Module& module) { return module.mapping.start; },
        [](const Module& module) { return module.mapping.end; },
        [](const Module& module) { return module.mapping.file_offset; });
    write_functions();
    write_frames();

    const StackTable& stacks = profile_.stacks;
    rows(sections::kStacks, 1, stacks.size(), [&](ColumnWriter& columns) {
      columns.numbers(
          [&](size_t row) { return row - index_of(stacks.parent(id_at<StackId>(row))); });
      columns.numbers([&](size_t row) { return stacks.frame(id_at<StackId>(row)); });
    });
  }

  void write_tracks() {
    dictionary(
        sections::kTracks, 1, profile_.tracks, &Track::name, &Track::process_name, &Track::kind,
        [](const Track& track) {
          return (track.pid == kUnknownTaskId ? 0 : kHasPid) |
                 (track.tid == kUnknownTaskId ? 0 : kHasTid);
        },
        [](const Track& track) { return track.pid == kUnknownTaskId ? 0 : track.pid; },
        [](const Track& track) { return track.tid == kUnknownTaskId ? 0 : track.tid; });
  }

  void write_tags() {
    dictionary(sections::kTags, 1, profile_.tag_sets, &TagSet::rest, &TagSet::name, &TagSet::value,
               &TagSet::unit, &TagSet::kind);
  }

  void write_counters() {
    dictionary(sections::kCounters, 0, profile_.counters, &Counter::track, &Counter::name,
               &Counter::series, &Counter::unit);
    const auto& readings = profile_.readings;
    rows(sections::kReadings, 0, readings.size(), [&](ColumnWriter& columns) {
      columns.numbers([&](size_t row) { return readings[row].counter; });
      columns.numbers([&](size_t row) { return since_origin(readings[row].time); });
      columns.weights([&](size_t row) { return readings[row].value; });
    });
  }

  void write_rows(const SampleTable& table) {
    rows(sections::kRows, 0, table.size(), [&](ColumnWriter& columns) {
      columns.number(static_cast<Int128>(table.kind));
      columns.number(table.metrics.size());
      for (const MetricId metric : table.metrics) columns.number(index_of(metric));
      columns.numbers([&](size_t row) { return table.stacks[row]; });
      columns.numbers([&](size_t row) { return table.tracks[row]; });
      columns.numbers([&](size_t row) { return table.tags_at(row); });
      columns.numbers([&](size_t row) { return since_origin(table.time_at(row)); });
      if (table.has_ends()) {
        columns.numbers(
            [&](size_t row) { return length_of(table.time_at(row), table.end_at(row)); });
      }
      for (const LargeVector<Weight>& weights : table.weights) {
        columns.weights([&](size_t row) { return weights[row]; });
      }
    });
  }

  void write_flows() {
    const auto& flows = profile_.flows;
    rows(sections::kFlows, 0, flows.size(), [&](ColumnWriter& columns) {
      columns.numbers([&](size_t row) { return flows[row].name; });
      for (const auto end : {&Flow::source, &Flow::target}) {
        columns.numbers([&](size_t row) { return (flows[row].*end).track; });
        columns.numbers([&](size_t row) { return (flows[row].*end).stack; });
        columns.numbers([&](size_t row) { return since_origin((flows[row].*end).time); });
      }
    });
  }

  const Profile& profile_;
  MetricId metric_;
  const Diagnostics& notes_;
  Output& output_;
  Nanoseconds origin_;  // times count from here, so that they fit a browser's doubles
};

void write(WriteContext& context) { write_streamed(context, {}); }

std::string gzipped(const std::function<void(Output&)>& write_content) {
  std::string bytes;
  Output output = Output::to_string(bytes);
  output.gzip_unless_compressed();
  write_content(output);
  output.finish();
  return bytes;
}

}  // namespace

void write_streamed(WriteContext& context, const TableStream& rows) {
  context.output.gzip_unless_compressed();
  FileWriter(context.profile, context.metric, context.diagnostics, context.output).write(rows);
  context.wrote_all_metrics();
}

std::string to_bytes(const Profile& profile, MetricId metric, const Diagnostics& notes,
                     const TableStream& rows) {
  return gzipped([&](Output& output) { FileWriter(profile, metric, notes, output).write(rows); });
}

std::string start_of_unfinished_file() {
  std::string header(kUnfinishedMagic);
  append_little_endian(header, kUnfinishedVersion);
  return gzipped([&](Output& output) { output.write(header); });
}

const Writer kWriter{.carries = Details::all(),
                     .carries_symbols = CarriedSymbols::verbatim,
                     .carries_spans = true,
                     .carries_empty_stacks = true,
                     .write = write};

}  // namespace flamekit::flame
