#include "formats/windows/xperf/reader.h"

#include <algorithm>
#include <deque>

#include "formats/reader.h"
#include "formats/windows/xperf/rows.h"
#include "io/line_reader.h"

namespace flamekit::xperf {
namespace {

constexpr Reason kBadRow{Severity::skipped, "xperf-bad-row",
                         "skipped a SampledProfile or Stack row that could not be read",
                         "read the text as xperf wrote it, not saved from a spreadsheet"};
constexpr Reason kOtherEvents{Severity::note, "xperf-other-events",
                              "passed over rows of events other than CPU samples", ""};
constexpr Reason kNoStack{Severity::note, "xperf-no-stack",
                          "a sample has no stack, so only its own function is shown",
                          "record with -stackwalk Profile, and dump with -stacktimeshifting"};

constexpr std::string_view kSampleEvent = "SampledProfile";

// Holds the latest samples until their stacks have had time to arrive, and adds them in order.
class SampleWindow {
 public:
  explicit SampleWindow(ReadContext& context)
      : context_(context),
        table_(context.profile.table({context.profile.metric(units::kSamples, units::kSamples)})) {}

  void add_sample(const SampleRow& row, Place place) {
    if (samples_.size() == kMostSamples) release_oldest();
    samples_.push_back({.moment = row.moment,
                        .track = context_.profile.thread(row.thread),
                        .own_frame = context_.profile.symbol_frame(row.frame),
                        .count = row.count,
                        .place = place});
    by_moment_[row.moment] = &samples_.back();
    growing_ = nullptr;
  }

  // False if the frames are another event's.
  bool add_frames(const StackRow& row) {
    if (!row.continues) growing_ = find_owner(row);
    if (growing_ == nullptr || growing_->moment != row.moment) return false;
    for (const FrameInfo& frame : row.frames)
      growing_->frames.push_back(context_.profile.symbol_frame(frame));
    growing_->ends_in_kernel = row.frames.back().kind == FrameKind::kernel;
    return true;
  }

  void finish() {
    while (!samples_.empty()) release_oldest();
  }

 private:
  // Two seconds of sixteen cores at the highest rate, 8 kHz; half a minute at eight and 1 kHz.
  static constexpr size_t kMostSamples = size_t{1} << 18;

  struct Waiting {
    Moment moment;
    TrackId track{};
    FrameId own_frame{};
    uint32_t count = 0;
    Place place;
    std::vector<FrameId> frames;  // leaf first
    bool ends_in_kernel = false;
  };

  // A stack can come in two parts, the kernel's first. Any further stack is that of another event
  // in the same microsecond.
  Waiting* find_owner(const StackRow& row) {
    const auto found = by_moment_.find(row.moment);
    if (found == by_moment_.end()) return nullptr;
    Waiting* const sample = found->second;
    const bool is_user_part = sample->ends_in_kernel && row.frames[0].kind != FrameKind::kernel;
    return sample->frames.empty() || is_user_part ? sample : nullptr;
  }

  void release_oldest() {
    Waiting& sample = samples_.front();
    if (sample.frames.empty()) {
      context_.diagnostics.report(kNoStack, sample.place);
      sample.frames.push_back(sample.own_frame);
    }
    std::reverse(sample.frames.begin(), sample.frames.end());
    ProfileBuilder& profile = context_.profile;
    profile.add(table_, {profile.stack(sample.frames), sample.track, sample.moment.time},
                Weight(sample.count));
    const auto entry = by_moment_.find(sample.moment);
    if (entry != by_moment_.end() && entry->second == &sample) by_moment_.erase(entry);
    samples_.pop_front();
  }

  ReadContext& context_;
  TableId table_;
  std::deque<Waiting> samples_;  // which never moves them
  HashMap<Moment, Waiting*> by_moment_;
  Waiting* growing_ = nullptr;  // the owner of the latest Stack row
};

Confidence recognise(std::string_view head) {
  if (!contains(head, "BeginHeader") && !contains(head, kSampleEvent)) return Confidence::none;
  for (bool is_in_header = false; !head.empty();) {
    std::string_view cells = trim(take_line(head));
    const std::string_view event = take_until(cells, ',');
    // The header describes every event in the trace, and so can fill the head.
    if (is_in_header && trim_left(cells).starts_with("TimeStamp,")) return Confidence::certain;
    if (event == kSampleEvent && parse_sample(cells)) return Confidence::certain;
    is_in_header |= event == "BeginHeader";
  }
  return Confidence::none;
}

bool is_header(std::string_view event, std::string_view cells) {
  return event == "BeginHeader" || event == "EndHeader" ||
         trim_left(cells).starts_with("TimeStamp,");
}

// Gives the window a SampledProfile or Stack row. Returns the reason if it could not.
const Reason* add_row(std::string_view event, std::string_view cells, const LineReader& lines,
                      SampleWindow& window) {
  if (lines.is_cut_off()) return &kCutOff;
  if (event == kSampleEvent) {
    // A row cut after a comma in a name can seem to end in a count.
    const auto sample = parse_sample(cells);
    if (sample && (sample->has_type || !lines.is_unterminated())) {
      window.add_sample(*sample, Place::line(lines.number()));
      return nullptr;
    }
  } else if (const auto stack = parse_stack(cells)) {
    return window.add_frames(*stack) ? nullptr : &kOtherEvents;
  }
  return lines.is_unterminated() ? &kCutOff : &kBadRow;
}

void read(ReadContext& context) {
  context.profile.set_default_root(RootBy::process);
  SampleWindow window(context);
  LineReader lines(context.input);
  bool has_begun = false;
  while (const auto line = lines.next()) {
    const Place place = Place::line(lines.number());
    std::string_view cells = trim(*line);
    const std::string_view event = take_until(cells, ',');
    if (is_header(event, cells)) {
      has_begun = true;
    } else if (event == kSampleEvent || event == "Stack") {
      has_begun = true;
      if (const Reason* reason = add_row(event, cells, lines, window)) {
        context.diagnostics.report(*reason, place);
      }
    } else if (!event.empty()) {
      context.diagnostics.report(has_begun ? kOtherEvents : kPreamble, place);
    }
  }
  if (!has_begun) context.fail({}, "found no row of xperf's; write them with xperf -a dumper");
  window.finish();
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::xperf
