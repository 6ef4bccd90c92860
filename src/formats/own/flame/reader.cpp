#include "formats/own/flame/reader.h"

#include <fmt/format.h>

#include <utility>

#include "formats/own/flame/columns.h"
#include "formats/own/flame/layout.h"
#include "formats/reader.h"
#include "io/byte_stream.h"

namespace flamekit::flame {
namespace {

constexpr Reason kUnknownSection{Severity::note, "unknown-section",
                                 "passed over an extra from a later flamekit",
                                 "upgrade flamekit to keep it"};
constexpr Reason kUnfinished{Severity::note, "unfinished-recording",
                             "this recording was not finished, so its last seconds may be missing",
                             ""};

void check_header(ByteStream& stream, std::string_view magic, uint32_t latest_version,
                  const ReadContext& context) {
  ByteReader header = stream.record(magic.size() + sizeof latest_version);
  if (header.bytes(magic.size()) != magic) {
    if (header.offset() > magic.size()) header.fail("a part is no .flame file");
    context.fail({}, "this is no .flame file");
  }
  if (const auto version = header.read<uint32_t>(); version == 0 || version > latest_version) {
    context.fail({}, fmt::format("this .flame file has version {}, and this flamekit reads up "
                                 "to {}; upgrade flamekit",
                                 version, latest_version));
  }
}

// Each vector gives the builder's entry for one of the file's ids.
class FileReader {
 public:
  explicit FileReader(ReadContext& context) : context_(context), profile_(context.profile) {}

  void read(ByteStream& stream) {
    check_header(stream, kMagic, kVersion, context_);
    while (true) {
      ByteReader header = stream.record(8);
      const std::string name(header.bytes(4));
      const ByteReader body = stream.record(header.read<uint32_t>());
      if (name == sections::kEnd) break;
      read_section(name, body);
    }
  }

 private:
  struct MetricLinks {
    MetricId metric;
    uint32_t sample_count;
    uint32_t baseline;
  };

  void read_section(std::string_view name, const ByteReader& body) {
    using Read = void (FileReader::*)(ColumnReader&);
    static constexpr std::pair<std::string_view, Read> kSections[] = {
        {sections::kMetrics, &FileReader::read_metrics},
        {sections::kHead, &FileReader::read_head},
        {sections::kNotes, &FileReader::read_notes},
        {sections::kStrings, &FileReader::read_strings},
        {sections::kModules, &FileReader::read_modules},
        {sections::kFunctions, &FileReader::read_functions},
        {sections::kFrames, &FileReader::read_frames},
        {sections::kStacks, &FileReader::read_stacks},
        {sections::kTracks, &FileReader::read_tracks},
        {sections::kTags, &FileReader::read_tags},
        {sections::kCounters, &FileReader::read_counters},
        {sections::kReadings, &FileReader::read_readings},
        {sections::kRows, &FileReader::read_rows},
        {sections::kFlows, &FileReader::read_flows}};
    for (const auto& [known, read] : kSections) {
      if (name != known) continue;
      ColumnReader columns(body);
      return (this->*read)(columns);
    }
    if (name.front() < 'a' || name.front() > 'z') body.fail("a section is of no known kind");
    context_.diagnostics.report(kUnknownSection, Place::byte(body.offset()));
  }

  void read_metrics(ColumnReader& columns) {
    const auto names = columns.texts();
    const auto units = columns.texts();
    const auto events = columns.texts();
    const auto counts = columns.numbers<uint32_t>();
    const auto baselines = columns.numbers<uint32_t>();
    const auto periods = columns.weights();
    for (size_t row = 0; row < columns.rows(); ++row) {
      const MetricId id = metrics_.emplace_back(profile_.metric(names[row], units[row]));
      profile_.set_event(id, events[row]);
      profile_.set_period(id, periods[row]);
      links_.push_back({id, counts[row], baselines[row]});
    }
  }

  // A metric may name a later one, so the links wait for the head.
  void link_metrics(const ColumnReader& head) {
    for (const auto& [metric, count, baseline] : std::exchange(links_, {})) {
      if (std::max(count, baseline) > metrics_.size()) head.fail("a metric names a missing one");
      if (count != 0) profile_.set_sample_count(metric, metrics_[count - 1]);
      if (baseline != 0) profile_.set_baseline(metric, metrics_[baseline - 1]);
    }
  }

  MetricId read_metric(ColumnReader& columns) const {
    return metrics_[static_cast<size_t>(columns.number(0, std::ssize(metrics_) - 1))];
  }

  void read_head(ColumnReader& columns) {
    link_metrics(columns);
    profile_.set_default_metric(read_metric(columns));
    profile_.note(Details::from_bits(static_cast<uint32_t>(columns.number(0, UINT32_MAX))));
    profile_.set_default_root(
        static_cast<RootBy>(columns.number(0, static_cast<Int128>(RootBy::thread))));
    if (columns.number(0, 1) == 1) profile_.spell_kinds();
    origin_ = columns.number(kNoTime + 1, INT64_MAX);
    const Int128 length = columns.number(-1, INT64_MAX - origin_);
    if (length < 0) return;
    profile_.cover_time(time_at(0));
    profile_.cover_time(time_at(length));
  }

  void read_notes(ColumnReader& columns) {
    const auto severities = columns.choices(Severity::skipped);
    const auto codes = columns.texts();
    const auto whats = columns.texts();
    const auto cures = columns.texts();
    const auto files = columns.texts();
    const auto details = columns.texts();
    const auto kinds = columns.choices(Place::Kind::byte);
    const auto positions = columns.numbers<uint64_t>();
    const auto counts = columns.numbers<uint64_t>();
    for (size_t row = 0; row < columns.rows(); ++row) {
      context_.diagnostics.restore({{severities[row], codes[row], whats[row], cures[row]},
                                    std::string(files[row]),
                                    {kinds[row], positions[row]},
                                    std::string(details[row]),
                                    counts[row]});
    }
  }

  void read_strings(ColumnReader& columns) {
    for (const std::string_view text : columns.texts()) strings_.push_back(kept(text));
  }

  // A section's bytes are gone once the next is read.
  std::string_view kept(std::string_view text) { return kept_texts_[kept_texts_.intern(text)]; }

  void read_modules(ColumnReader& columns) {
    const auto paths = columns.entries_of(strings_);
    const auto build_ids = columns.entries_of(strings_);
    const auto starts = columns.numbers<uint64_t>();
    const auto ends = columns.numbers<uint64_t>();
    const auto offsets = columns.numbers<uint64_t>();
    for (size_t row = 0; row < columns.rows(); ++row) {
      modules_.push_back({.module = paths[row],
                          .build_id = build_ids[row],
                          .mapping = {starts[row], ends[row], offsets[row]}});
    }
  }

  void read_functions(ColumnReader& columns) {
    const auto names = columns.entries_of(strings_);
    const auto modules = columns.entries_of(modules_);
    const auto files = columns.entries_of(strings_);
    const auto first_lines = columns.numbers<uint32_t>();
    for (size_t row = 0; row < columns.rows(); ++row) {
      FrameInfo& function = functions_.emplace_back(modules[row]);
      function.name = names[row];
      function.file = files[row];
      function.first_line = first_lines[row];
    }
    if (columns.has_more()) read_symbols(columns, std::span(functions_).last(columns.rows()));
  }

  void read_symbols(ColumnReader& columns, std::span<FrameInfo> functions) {
    const auto symbols = columns.texts();
    const auto kinds = columns.choices(SymbolKind::ocaml);
    for (size_t row = 0; row < columns.rows(); ++row) {
      functions[row].symbol = kept(symbols[row]);
      functions[row].symbol_kind = kinds[row];
    }
  }

  // Each text starts with some bytes of its function's symbol, or else of its name.
  void read_verbatim(ColumnReader& columns, std::span<FrameInfo> frames) {
    const auto shared = columns.numbers<uint32_t>();
    const auto rests = columns.texts();
    const auto bare = columns.choices(BareAddress::from_base);
    for (size_t row = 0; row < columns.rows(); ++row) {
      FrameInfo& frame = frames[row];
      const std::string_view symbol = frame.symbol.empty() ? frame.name : frame.symbol;
      if (shared[row] > symbol.size()) columns.fail("a frame's text starts past its symbol");
      frame.verbatim = kept(std::string(symbol.substr(0, shared[row])).append(rests[row]));
      frame.bare = bare[row];
    }
  }

  void read_frames(ColumnReader& columns) {
    auto frames = columns.entries_of(functions_);
    const auto lines = columns.numbers<uint32_t>();
    const auto addresses = columns.numbers<uint64_t>();
    const auto kinds = columns.choices(FrameKind::group);
    const auto inlined = columns.numbers(0, 1);
    if (columns.has_more()) read_verbatim(columns, frames);
    for (size_t row = 0; row < columns.rows(); ++row) {
      FrameInfo& frame = frames[row];
      frame.line = lines[row];
      frame.address = addresses[row];
      frame.kind = kinds[row];
      frame.inlined = inlined[row] == 1;
      frames_.push_back(profile_.frame(frame));
    }
  }

  void read_stacks(ColumnReader& columns) {
    const auto distances = columns.numbers<uint32_t>();
    const auto frames = columns.entries_of(frames_);
    for (size_t row = 0; row < columns.rows(); ++row) {
      if (distances[row] == 0 || distances[row] > stacks_.size()) {
        columns.fail("a stack's parent does not come before it");
      }
      stacks_.push_back(profile_.stack(stacks_[stacks_.size() - distances[row]], frames[row]));
    }
  }

  void read_tracks(ColumnReader& columns) {
    const auto names = columns.entries_of(strings_);
    const auto process_names = columns.entries_of(strings_);
    const auto kinds = columns.choices(TrackKind::async);
    const auto known = columns.numbers<uint8_t>();
    const auto pids = columns.numbers<int64_t>();
    const auto tids = columns.numbers<int64_t>();
    for (size_t row = 0; row < columns.rows(); ++row) {
      tracks_.push_back(profile_.thread({
          .name = names[row],
          .process_name = process_names[row],
          .pid = (known[row] & kHasPid) != 0 ? pids[row] : kUnknownTaskId,
          .tid = (known[row] & kHasTid) != 0 ? tids[row] : kUnknownTaskId,
          .kind = kinds[row],
      }));
    }
  }

  void read_tags(ColumnReader& columns) {
    const auto rests = columns.numbers<uint32_t>();
    const auto names = columns.entries_of(strings_);
    const auto values = columns.entries_of(strings_);
    const auto units = columns.entries_of(strings_);
    const auto kinds = columns.choices(TagKind::json);
    for (size_t row = 0; row < columns.rows(); ++row) {
      if (rests[row] >= tags_.size()) columns.fail("a set of tags extends a later one");
      const TagInfo tag{names[row], values[row], kinds[row], units[row]};
      tags_.push_back(profile_.tag(tags_[rests[row]], tag));
    }
  }

  void read_counters(ColumnReader& columns) {
    const auto tracks = columns.entries_of(tracks_);
    const auto names = columns.entries_of(strings_);
    const auto series = columns.entries_of(strings_);
    const auto units = columns.entries_of(strings_);
    for (size_t row = 0; row < columns.rows(); ++row) {
      counters_.push_back(profile_.counter({tracks[row], names[row], series[row], units[row]}));
    }
  }

  void read_readings(ColumnReader& columns) {
    const auto counters = columns.entries_of(counters_);
    const auto times = columns.numbers(0, INT64_MAX - origin_);
    const auto values = columns.weights();
    for (size_t row = 0; row < columns.rows(); ++row) {
      profile_.add({counters[row], time_at(times[row]), values[row]});
    }
  }

  void read_rows(ColumnReader& columns) {
    const auto kind =
        static_cast<RowKind>(columns.number(0, static_cast<Int128>(RowKind::allocations)));
    std::vector<MetricId> metrics(static_cast<size_t>(columns.number(1, std::ssize(metrics_))));
    for (MetricId& metric : metrics) metric = read_metric(columns);
    const std::vector<Sample> samples = read_samples(columns, kind);
    std::vector<std::vector<Weight>> weights(metrics.size());
    for (auto& column : weights) column = columns.weights();

    const TableId table = profile_.table(metrics, kind);
    std::vector<Weight> row_weights(metrics.size());
    for (size_t row = 0; row < samples.size(); ++row) {
      for (size_t i = 0; i < weights.size(); ++i) row_weights[i] = weights[i][row];
      profile_.add(table, samples[row], row_weights);
    }
  }

  std::vector<Sample> read_samples(ColumnReader& columns, RowKind kind) const {
    // A span is nothing without its times, and a span or an instant nothing without a name.
    const Int128 least_time = kind == RowKind::spans ? 0 : -1;
    const bool needs_frame = kind == RowKind::spans || kind == RowKind::instants;
    const auto stacks = columns.entries_of(stacks_);
    const auto tracks = columns.entries_of(tracks_);
    const auto tags = columns.entries_of(tags_);
    const auto times = columns.numbers(least_time, INT64_MAX - origin_);
    const auto lengths = SampleTable{kind}.has_ends() ? columns.numbers(least_time, UINT64_MAX)
                                                      : std::vector<Int128>(columns.rows(), -1);
    std::vector<Sample> samples;
    for (size_t row = 0; row < columns.rows(); ++row) {
      const Int128 end = lengths[row] < 0 || times[row] < 0 ? -1 : times[row] + lengths[row];
      if (end > INT64_MAX - origin_) columns.fail("an event ends after the end of time");
      if (needs_frame && stacks[row] == kEmptyStack) columns.fail("an event has no name");
      samples.push_back({stacks[row], tracks[row], time_at(times[row]), time_at(end), tags[row]});
    }
    return samples;
  }

  void read_flows(ColumnReader& columns) {
    const auto names = columns.entries_of(strings_);
    const std::vector<FlowEnd> sources = read_flow_ends(columns);
    const std::vector<FlowEnd> targets = read_flow_ends(columns);
    for (size_t row = 0; row < columns.rows(); ++row) {
      profile_.add_flow(names[row], sources[row], targets[row]);
    }
  }

  std::vector<FlowEnd> read_flow_ends(ColumnReader& columns) const {
    const auto tracks = columns.entries_of(tracks_);
    const auto stacks = columns.entries_of(stacks_);
    const auto times = columns.numbers(0, INT64_MAX - origin_);
    std::vector<FlowEnd> ends;
    ends.reserve(columns.rows());
    for (size_t row = 0; row < columns.rows(); ++row) {
      ends.push_back({tracks[row], stacks[row], time_at(times[row])});
    }
    return ends;
  }

  Nanoseconds time_at(Int128 since_origin) const {
    return since_origin < 0 ? kNoTime : static_cast<Nanoseconds>(origin_ + since_origin);
  }

  ReadContext& context_;
  ProfileBuilder& profile_;
  StringTable kept_texts_;
  Int128 origin_ = 0;
  std::vector<MetricLinks> links_;

  std::vector<MetricId> metrics_;
  std::vector<std::string_view> strings_{""};
  std::vector<FrameInfo> modules_{FrameInfo{}};
  std::vector<FrameInfo> functions_;
  std::vector<FrameId> frames_;
  std::vector<StackId> stacks_{kEmptyStack};
  std::vector<TrackId> tracks_{TrackId{}};
  std::vector<TagSetId> tags_{kNoTags};
  std::vector<CounterId> counters_;
};

Confidence recognise(std::string_view head) {
  const bool has_magic = head.starts_with(kMagic) || head.starts_with(kUnfinishedMagic);
  return has_magic ? Confidence::certain : Confidence::none;
}

void read_unfinished(ReadContext& context, ByteStream& stream) {
  check_header(stream, kUnfinishedMagic, kUnfinishedVersion, context);
  context.diagnostics.report(kUnfinished);
  while (!stream.at_end()) FileReader(context).read(stream);
}

void read(ReadContext& context) {
  const bool is_unfinished = context.input.head().starts_with(kUnfinishedMagic);
  context.salvage([&] {
    ByteStream stream(context.input);
    if (is_unfinished) return read_unfinished(context, stream);
    FileReader(context).read(stream);
    if (!stream.at_end()) throw Damage(stream.offset(), "more follows the profile's end");
  });
}

}  // namespace

const Reader kReader{recognise, read, Content::binary};

}  // namespace flamekit::flame
