#include "formats/interchange/pprof/reader.h"

#include <future>

#include "base/text.h"
#include "formats/interchange/pprof/metrics.h"
#include "formats/interchange/pprof/raw_text.h"
#include "formats/interchange/pprof/recognise.h"
#include "formats/interchange/pprof/stack_reader.h"

namespace flamekit::pprof {
namespace {

constexpr Reason kWrongValues{Severity::skipped, "wrong-values",
                              "a sample's values do not fit the profile's sample types",
                              "check the program that wrote it"};
constexpr Reason kFramesKept{Severity::note, "frames-kept",
                             "kept the frames that the profile asks pprof to hide", ""};

// The samples of some blocks, parsed without touching the profile.
struct ParsedSamples {
  StackBatch stacks;
  std::vector<Weight> weights;  // row after row
  std::vector<LabelMessage> labels;
  std::vector<size_t> label_counts;
  Diagnostics diagnostics;
};

class SampleReader {
 public:
  SampleReader(ReadContext& context, const Document& document)
      : context_(context),
        profile_(context.profile),
        document_(document),
        columns_(define_metrics(document, context.profile)),
        stacks_(context, document) {}

  // Parsing takes as long as committing, so a second thread stays one batch ahead.
  void read() {
    const auto policy = context_.options.threads > 1 ? std::launch::async | std::launch::deferred
                                                     : std::launch::deferred;
    ParsedSamples ready;
    ParsedSamples spare;
    for (size_t block = parse(0, ready); block < document_.blocks(); std::swap(ready, spare)) {
      auto next_block = std::async(policy, [&] { return parse(block, spare); });
      commit(ready);
      block = next_block.get();
    }
    commit(ready);
  }

 private:
  // Replaces the contents of `parsed`. Returns the first block that it has left.
  size_t parse(size_t block, ParsedSamples& parsed) {
    constexpr size_t kEnoughWork = size_t{256} * 1024;  // to repay the start of a thread
    constexpr size_t kWorkOfSample = 16;                // beside that of its frames
    StackBatch& stacks = parsed.stacks;
    stacks.tokens.clear();
    parsed = {.stacks = {.tokens = std::move(stacks.tokens)}};
    const auto add = [&](const SampleMessage& sample, Place place) {
      if (!add_weights(sample.values, parsed))
        return parsed.diagnostics.report(kWrongValues, place);
      stacks_.add(sample.locations, stacks, parsed.diagnostics);
      parsed.labels.insert(parsed.labels.end(), sample.labels.begin(), sample.labels.end());
      parsed.label_counts.push_back(sample.labels.size());
    };
    while (block < document_.blocks() &&
           stacks.tokens.size() + kWorkOfSample * stacks.stacks.size() < kEnoughWork) {
      document_.visit_samples(block++, parsed.diagnostics, add);
    }
    return block;
  }

  bool add_weights(std::span<const uint64_t> values, ParsedSamples& parsed) const {
    if (values.empty() || values.size() != columns_.values) return false;
    const size_t width = columns_.metrics.size();
    parsed.weights.resize(parsed.label_counts.size() * width);  // drops those of a refused sample
    for (size_t i = 0; i < width; ++i) {
      const int64_t scale = columns_.scales[i];
      const Weight value(static_cast<int64_t>(values[i < values.size() ? i : 0]));
      const std::optional<Weight> weight = scale == 1 ? value : value.times(scale);
      if (!weight) return false;
      parsed.weights.push_back(*weight);
    }
    return true;
  }

  Sample labelled_sample(std::span<const LabelMessage> all_labels) {
    Sample sample;
    if (all_labels.empty()) return sample;
    ThreadInfo thread;
    for (const LabelMessage& label : all_labels) {
      if (!tell_thread(label, thread)) sample.tags = add_tag(sample.tags, label);
    }
    sample.track = profile_.thread(thread);
    return sample;
  }

  // False if the label says nothing new about the thread.
  bool tell_thread(const LabelMessage& label, ThreadInfo& thread) const {
    const std::string_view key = document_.text(label.key);
    const auto fill = [&](std::string_view wanted, auto& slot, auto unknown, auto value) {
      if (key != wanted || slot != unknown || value == unknown) return false;
      slot = value;
      return true;
    };
    if (label.text == 0) {
      return fill(labels::kPid, thread.pid, kUnknownTaskId, label.number) ||
             fill(labels::kTid, thread.tid, kUnknownTaskId, label.number);
    }
    return fill(labels::kThread, thread.name, "", document_.text(label.text)) ||
           fill(labels::kProcess, thread.process_name, "", document_.text(label.text));
  }

  TagSetId add_tag(TagSetId tags, const LabelMessage& label) {
    const std::string_view key = document_.text(label.key);
    if (label.text != 0) return context_.tags.tag(tags, {key, document_.text(label.text)});
    // An empty text looks the same as a zero, and pprof drops both.
    if (label.number == 0 && label.unit == 0) return tags;
    return context_.tags.tag(
        tags, {key, std::to_string(label.number), TagKind::integer, document_.text(label.unit)});
  }

  void commit(const ParsedSamples& parsed) {
    context_.diagnostics.append(parsed.diagnostics);
    if (parsed.label_counts.empty()) return;
    const TableId table = profile_.table(columns_.metrics);
    const size_t width = columns_.metrics.size();
    const std::span<const StackId> stacks = stacks_.decode(parsed.stacks);
    std::span labels(parsed.labels);
    for (size_t i = 0; i < stacks.size(); ++i) {
      Sample sample = labelled_sample(labels.first(parsed.label_counts[i]));
      labels = labels.subspan(parsed.label_counts[i]);
      sample.stack = stacks[i];
      profile_.add(table, sample, std::span(parsed.weights).subspan(i * width, width));
    }
  }

  ReadContext& context_;
  ProfileBuilder& profile_;
  const Document& document_;
  Columns columns_;
  StackReader stacks_;
};

void cover_recording(const Header& header, ProfileBuilder& profile) {
  const bool is_valid =
      header.time >= 0 && header.duration >= 0 && header.duration <= INT64_MAX - header.time;
  if (!is_valid || header.time + header.duration == 0) return;
  profile.cover_time(header.time);
  profile.cover_time(header.time + header.duration);
}

void report_remarks(const Document& document, Diagnostics& diagnostics) {
  StringTable seen;
  std::vector<std::string_view> comments;
  for (const uint64_t index : document.header().comments) {
    const std::string_view comment = document.text(index);
    if (seen.find(comment)) continue;
    seen.intern(comment);
    comments.push_back(comment);
  }
  if (!comments.empty()) diagnostics.report(kComments, {}, join(comments, "\n"));
  if (const auto pattern = document.text(document.header().drop_frames); !pattern.empty()) {
    diagnostics.report(kFramesKept, {}, excerpt(pattern));
  }
}

void read_document(ReadContext& context, const Document& document) {
  cover_recording(document.header(), context.profile);
  report_remarks(document, context.diagnostics);
  SampleReader(context, document).read();
}

void read(ReadContext& context) { read_document(context, Document(context)); }

void read_raw_text(ReadContext& context) {
  read_document(context, Document(encode_raw_text(context), context.diagnostics));
}

}  // namespace

const Reader kReader{recognise, read, Content::binary};
const Reader kRawTextReader{recognise_raw_text, read_raw_text};

}  // namespace flamekit::pprof
