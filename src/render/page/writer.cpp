#include "render/page/writer.h"

#include "formats/own/flame/writer.h"
#include "render/draw_options.h"
#include "render/page/page.h"

namespace flamekit {
namespace {

std::map<StringId, std::string> gather_sources(const Profile& profile,
                                               const SourceOptions& options) {
  std::map<StringId, std::string> sources;
  for (const Function& function : profile.functions) {
    if (!options.embeds || function.file == StringId{} || sources.contains(function.file)) continue;
    sources[function.file] = read_source_file(profile.strings[function.file], options.root);
  }
  std::erase_if(sources, [](const auto& source) { return source.second.empty(); });
  return sources;
}

// The viewer reverses and sorts by itself, so that its user can undo both.
std::string first_state(const WriteContext& context) {
  std::string state = context.view.reverse ? "reverse=1" : "";
  const SiblingOrder order = context.drawing.svg.order;
  if (order == SiblingOrder::time) state += "&view=timeline";
  if (order == SiblingOrder::name && context.chosen.has(Setting::order)) state += "&sort=name";
  return state;
}

void write_html(WriteContext& context) { write_streamed_page(context, {}); }

}  // namespace

void write_streamed_page(WriteContext& context, const TableStream& rows) {
  const DrawOptions& drawing = context.drawing;
  PageSubject subject{context.profile,
                      context.title.empty() ? "Profile" : context.title,
                      context.remarks,
                      first_state(context),
                      gather_sources(context.profile, drawing.sources),
                      context.diagnostics,
                      context.noise,
                      drawing.answer};
  if (drawing.sources.embeds && context.code != nullptr) {
    subject.routines = gather_routines(context.profile, context.metric, *context.code,
                                       drawing.sources, context.diagnostics);
  }
  if (!drawing.svg.subtitle.empty()) {
    subject.remarks.insert(subject.remarks.begin(), drawing.svg.subtitle);
  }
  write_page(subject, flame::to_bytes(context.profile, context.metric, context.diagnostics, rows),
             drawing.svg, context.output);
  context.wrote_all_metrics();
}

const Writer kPageWriter{
    .carries = Details::all(),
    .carries_symbols = CarriedSymbols::verbatim,
    .carries_spans = true,
    .shapes_stacks = true,
    .takes =
        kStackSettings + Settings{Setting::title, Setting::subtitle, Setting::order, Setting::theme,
                                  Setting::colors, Setting::sources, Setting::page_events},
    .write = write_html};

}  // namespace flamekit
