#include "render/svg/writer.h"

#include "analysis/diff/difference.h"
#include "base/text.h"
#include "render/draw_options.h"
#include "render/svg/default_look.h"
#include "render/svg/flame_svg.h"

namespace flamekit {
namespace {

FlameSubject subject_of(const WriteContext& context) {
  const Metric& metric = context.profile.metrics[context.metric];
  FlameSubject subject{context.title, metric.event.empty() ? metric.name : metric.event,
                       metric.unit, context.remarks, context.view.reverse};
  if (context.noise != nullptr) {
    subject.is_noise = std::bind_front(&FrameNoise::is_noise, context.noise);
  }
  if (context.view.reverse)
    subject.remarks.emplace_back("reversed: callers stand on their callees");
  if (!context.view.zoom.empty()) subject.remarks.emplace_back("zoomed: shares are of this path");
  const std::vector<std::string> others =
      unwritten_metrics(context.profile, context.written_metrics);
  if (!others.empty()) subject.remarks.push_back("not shown: " + join(others, ", "));
  return subject;
}

void write_svg(WriteContext& context) {
  const Profile& profile = context.profile;
  const SvgOptions& options = context.drawing.svg;
  ViewOptions view = context.view;
  // Threads that share a name run at the same time, and would shred each other's frames.
  if (options.order == SiblingOrder::time && !view.root && profile.tracks.size() > 2) {
    view.root = RootBy::thread;
  }
  const TreeShape shape = shape_for(profile, view);
  if (shape.baseline) context.written_metrics.insert(*shape.baseline);
  write_flame_svg(CallTree(profile, shape, view.reverse), subject_of(context), options,
                  DefaultLook(), context.output);
}

}  // namespace

const Writer kSvgWriter{
    .carries = {Detail::fractions},
    .not_expected = Details::all(),
    .shapes_stacks = true,
    .takes = kStackSettings + Settings{Setting::title, Setting::subtitle, Setting::icicle,
                                       Setting::order, Setting::theme, Setting::colors,
                                       Setting::picture_size, Setting::zoom},
    .write = write_svg};

}  // namespace flamekit
