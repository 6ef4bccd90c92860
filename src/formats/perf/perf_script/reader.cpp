#include "formats/perf/perf_script/reader.h"

#include "formats/perf/perf_script/evidence.h"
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
      : layout_(find_layout(context.input.head())),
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

void read(ReadContext& context) {
  context.profile.set_default_root(RootBy::name);
  Syntax syntax(context);
  read_stack_records(context, syntax);
}

}  // namespace

const Reader kReader{.recognise = recognise, .read = read, .fits_every_line = fits_every_line};

}  // namespace flamekit::perf_script
