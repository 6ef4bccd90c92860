#include "formats/interchange/pprof/writer.h"

#include "analysis/measures.h"
#include "base/text.h"
#include "formats/interchange/pprof/location_writer.h"
#include "formats/shared/tables/value_unit.h"

namespace flamekit::pprof {
namespace {

class ProfileWriter {
 public:
  explicit ProfileWriter(WriteContext& context)
      : context_(context), profile_(context.profile), encoder_(context.output) {}

  void write() {
    for (const Metric& metric : profile_.metrics) {
      write_value_type(ProfileField::sample_type, metric.name, metric);
    }
    encoder_.number(ProfileField::default_sample_type,
                    encoder_.text(profile_.metrics[context_.metric].name));
    write_period();
    write_time();
    write_comments();
    LocationWriter locations(context_, encoder_);
    for (const SampleTable& table : profile_.tables) write_samples(table, locations);
  }

 private:
  void write_value_type(ProfileField field, std::string_view name, const Metric& metric) {
    protobuf::Builder<ValueTypeField> type;
    type.number(ValueTypeField::name, encoder_.text(name))
        .number(ValueTypeField::unit, encoder_.text(spell_value_unit(metric)));
    encoder_.bytes(field, type.bytes());
  }

  // A file has one period type, which also says what `samples` counts. Without those, it is the
  // default metric's, or else that of the first with a period.
  void write_period() {
    const Metric* sampled = &profile_.metrics[context_.metric];
    for (const Metric& metric : profile_.metrics) {
      if (sampled->period.is_zero()) sampled = &metric;
    }
    const std::optional<MetricId> count = profile_.find_metric(units::kSamples);
    if (count) sampled = &profile_.metrics[weight_behind(profile_, *count).value_or(*count)];
    const int64_t period = sampled->period.rounded().to_integer().value_or(0);
    if (period <= 0 && !count) return;
    write_value_type(ProfileField::period_type,
                     sampled->event.empty() ? sampled->name : sampled->event, *sampled);
    if (period > 0) encoder_.number(ProfileField::period, static_cast<uint64_t>(period));
  }

  void write_time() {
    if (!profile_.time_range) return;
    const auto first = static_cast<uint64_t>(profile_.time_range->first);
    const auto last = static_cast<uint64_t>(profile_.time_range->last);
    // pprof would show any other time as a day in 1970.
    if (is_date(profile_.time_range->first)) encoder_.number(ProfileField::time, first);
    encoder_.number(ProfileField::duration, std::min<uint64_t>(last - first, INT64_MAX));
  }

  void write_comments() {
    for (const Diagnostic& entry : context_.diagnostics.entries()) {
      if (entry.reason.code != kComments.code) continue;
      for (const std::string_view comment : split(entry.first_detail, "\n")) {
        encoder_.number(ProfileField::comment, encoder_.text(comment));
      }
    }
  }

  // Every sample has every metric, so those of other tables are zero.
  void write_samples(const SampleTable& table, LocationWriter& locations) {
    std::vector<uint64_t> ids;
    std::vector<uint64_t> values(profile_.metrics.size());
    for (size_t row = 0; row < table.size(); ++row) {
      locations.copy_locations(table.stacks[row], ids);
      for (size_t i = 0; i < table.metrics.size(); ++i) {
        values[index_of(table.metrics[i])] =
            static_cast<uint64_t>(as_integer(table.weights[i][row]));
      }
      protobuf::Builder<SampleField> sample;
      sample.packed(SampleField::location, ids).packed(SampleField::value, values);
      add_thread(sample, describe(profile_, table.tracks[row]));
      for (const TagInfo& tag : describe(profile_, table.tags_at(row))) add_tag(sample, tag);
      encoder_.bytes(ProfileField::sample, sample.bytes());
    }
  }

  void add_thread(protobuf::Builder<SampleField>& sample, const ThreadInfo& thread) {
    if (!thread.name.empty()) add_label(sample, labels::kThread, thread.name);
    if (!thread.process_name.empty()) add_label(sample, labels::kProcess, thread.process_name);
    if (thread.pid != kUnknownTaskId) add_label(sample, labels::kPid, thread.pid, "");
    if (thread.tid != kUnknownTaskId && thread.kind == TrackKind::thread) {
      add_label(sample, labels::kTid, thread.tid, "");
    }
  }

  void add_tag(protobuf::Builder<SampleField>& sample, const TagInfo& tag) {
    const auto number =
        tag.kind == TagKind::integer ? parse_integer<int64_t>(tag.value) : std::nullopt;
    number ? add_label(sample, tag.name, *number, tag.unit)
           : add_label(sample, tag.name, tag.value);
  }

  void add_label(protobuf::Builder<SampleField>& sample, std::string_view key,
                 std::string_view text) {
    protobuf::Builder<LabelField> label;
    label.number(LabelField::key, encoder_.text(key))
        .number(LabelField::text, encoder_.present_text(text));
    sample.message(SampleField::label, label);
  }

  void add_label(protobuf::Builder<SampleField>& sample, std::string_view key, int64_t number,
                 std::string_view unit) {
    protobuf::Builder<LabelField> label;
    label.number(LabelField::key, encoder_.text(key))
        .number(LabelField::number, static_cast<uint64_t>(number))
        .number(LabelField::unit, number == 0 ? encoder_.present_text(unit) : encoder_.text(unit));
    sample.message(SampleField::label, label);
  }

  WriteContext& context_;
  const Profile& profile_;
  Encoder encoder_;
};

void write(WriteContext& context) {
  context.output.gzip_unless_compressed();
  ProfileWriter(context).write();
  context.wrote_all_metrics();
}

}  // namespace

const Writer kWriter{
    .carries = {Detail::threads, Detail::tags, Detail::modules, Detail::files, Detail::lines,
                Detail::addresses, Detail::frame_kinds, Detail::negative_weights},
    .carries_symbols = CarriedSymbols::beside_names,
    .carries_empty_stacks = true,
    .write = write};

}  // namespace flamekit::pprof
