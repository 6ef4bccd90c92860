#include "formats/perf/perf_script/reader.h"

#include "formats/perf/perf_script/frame_text.h"
#include "formats/perf/perf_script/scanner.h"
#include "formats/reader.h"
#include "sampling/event_metrics.h"

namespace flamekit::perf_script {
namespace {

class Syntax {
 public:
  using Record = Heading;
  static constexpr StackOrder kOrder = StackOrder::leaf_first;

  explicit Syntax(ReadContext& context)
      : layout_(Layout::infer(context.input.head())),
        profile_(context.profile),
        events_(context.profile, context.options.sampling()) {}

  size_t whole_records(std::string_view lines) const { return whole_samples(layout_, lines); }
  void scan(BlockScan<Heading>& scan) const { scan_samples(layout_, scan); }

  void resolve(std::string_view text, std::vector<FrameId>& frames) {
    if (!text.empty()) frames.push_back(profile_.symbol_frame(parse_frame(text)));
  }

  void add(const Heading& heading, StackId stack) {
    const TrackId track =
        profile_.thread({.name = heading.command, .pid = heading.pid, .tid = heading.tid});
    events_.add_sample(heading.event, {stack, track, heading.time}, heading.period);
  }

 private:
  const Layout layout_;
  ProfileBuilder& profile_;
  sampling::EventMetrics events_;
};

// Any line can be a heading of some layout, so only these count as evidence.
bool is_telling(const Layout& layout, const Line& line) {
  if (line.kind == LineKind::frame) return true;
  if (line.kind != LineKind::heading) return false;
  const Heading& heading = line.heading;
  const bool has_event = !heading.event.empty();
  if (has_event && heading.has_tid()) return true;
  if (heading.has_time() && (has_event || heading.has_tid() || heading.period)) return true;
  // A lone word of digits may as well be a folded stack's weight.
  const std::string_view frame = trim(layout.frame_in(heading));
  return !frame.empty() && !consists_of(frame, is_digit);
}

constexpr int kLinesToJudge = 200;

// A folded stack's names can pass for times, events and addresses.
bool is_folded(std::string_view head) {
  bool has_separator = false;
  bool are_all_bare_words = true;  // perf would have padded an address
  for (int lines = 0; lines < kLinesToJudge && !head.empty(); ++lines) {
    std::string_view line = take_line(head);
    if (!Weight::parse(take_last_word(line))) return false;
    has_separator |= contains(line, ";");
    are_all_bare_words &= consists_of(trim_right(line), is_word);
  }
  return has_separator || are_all_bare_words;
}

Confidence recognise(std::string_view head) {
  if (is_folded(head)) return Confidence::none;
  const Layout layout = Layout::infer(head);
  int telling = 0;
  int doubtful = 0;
  for (std::string_view rest = head; !rest.empty() && telling + doubtful < kLinesToJudge;) {
    const Line line = layout.classify(take_line(rest));
    if (is_telling(layout, line)) {
      ++telling;
    } else if (line.kind == LineKind::unknown ||
               (line.kind == LineKind::heading && !layout.has_chains)) {
      ++doubtful;
    }
  }
  if (telling == 0) {
    return doubtful == 0 && contains(head, "# captured on") ? Confidence::plausible
                                                            : Confidence::none;
  }
  if (telling < doubtful) return Confidence::none;
  return layout.has_times || layout.has_events ? Confidence::certain : Confidence::plausible;
}

void read(ReadContext& context) {
  context.profile.set_default_root(RootBy::name);
  Syntax syntax(context);
  read_stack_records(context, syntax);
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::perf_script
