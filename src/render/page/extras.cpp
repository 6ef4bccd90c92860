#include "render/page/extras.h"

#include <set>

#include "analysis/blame.h"
#include "analysis/filters/code_kinds.h"
#include "analysis/filters/thread_pools.h"
#include "analysis/measures.h"
#include "analysis/roots.h"
#include "base/json_writer.h"
#include "base/module_kind.h"
#include "base/unicode.h"
#include "names/shorten.h"
#include "render/colors/default_colors.h"
#include "render/notes.h"
#include "render/svg/frame_colors.h"

namespace flamekit {
namespace {

int64_t as_number(Color color) { return color.red << 16 | color.green << 8 | color.blue; }

std::set<StringId> function_names(const Profile& profile) {
  std::set<StringId> names;
  for (const Function& function : profile.functions) names.insert(function.name);
  return names;
}

void write_forms(JsonWriter& json, const Profile& profile) {
  json.key("forms").begin_object();
  for (const StringId id : function_names(profile)) {
    const std::string name = printable(profile.strings[id]);
    const std::vector<std::string> shorter = shorter_names(name);
    const bool is_printable = name == profile.strings[id];
    if (is_printable && shorter.empty()) continue;
    json.key(std::to_string(index_of(id))).begin_array().string(is_printable ? "" : name);
    for (const std::string& form : shorter) json.string(form);
    json.end_array();
  }
  json.end_object();
}

// Frames that look alike have one colour, that of the first place where one of them is called.
void write_frame_colors(JsonWriter& json, const Profile& profile, const SvgOptions& look) {
  Dictionary<FrameId, Label> looks;
  IdVector<FrameId, FrameId> look_of;
  for (const FrameId id : ids_of(profile.frames)) {
    const FrameInfo frame = describe(profile, id);
    look_of.add(looks.intern(
        {std::string(frame.name), std::string(frame.module), frame.kind, frame.inlined}));
  }
  const Label root{.kind = FrameKind::group};
  IdVector<FrameId, std::optional<Label>> called(looks.size());
  for (const StackId stack : ids_of(profile.stacks)) {
    if (stack == kEmptyStack) continue;
    const FrameId id = look_of[profile.stacks.frame(stack)];
    if (called[id]) continue;
    const StackId parent = profile.stacks.parent(stack);
    called[id] = in_context(
        looks[id], parent == kEmptyStack ? root : *called[look_of[profile.stacks.frame(parent)]]);
  }
  IdVector<FrameId, Color> colors;
  for (const FrameId id : ids_of(looks))
    colors.add(color_of_label(called[id].value_or(looks[id]), look));
  json.key("rootColor")
      .integer(as_number(color_of_label(root, look)))
      .key("frameColors")
      .begin_array();
  for (const FrameId id : look_of) json.integer(as_number(colors[id]));
  json.end_array();
}

void write_comparison(JsonWriter& json, const FrameNoise& noise) {
  json.key("comparison").begin_object();
  json.key("hasCounts")
      .boolean(noise.model().has_counts())
      .key("isByShare")
      .boolean(noise.is_by_share());
  if (const std::optional<Pairing>& pairing = noise.model().pairing()) {
    json.key("pairing").begin_object();
    json.key("isWatched").boolean(pairing->stopping == Stopping::any_time);
    json.key("partOfMissRate").number(part_of_miss_rate(pairing->stopping));
    json.key("hasExactWholes").boolean(pairing->has_exact_wholes).end_object();
  }
  json.key("runs").begin_array();
  for (const RunPaths& run : noise.runs()) {
    json.begin_object().key("isAfter").boolean(run.scale.is_after);
    json.key("factor").number(run.scale.factor);
    json.key("wholeWeight").literal(run.scale.whole.weight.to_string());
    json.key("wholeSamples").literal(run.scale.whole.samples.to_string());
    const auto column = [&](std::string_view key, auto spell) {
      json.key(key).begin_array();
      for (const RunPaths::Path& path : run.paths) json.literal(spell(path));
      json.end_array();
    };
    column("track", [](const auto& path) { return std::to_string(index_of(path.track)); });
    column("stack", [](const auto& path) { return std::to_string(index_of(path.stack)); });
    column("weight", [](const auto& path) { return path.cost.weight.to_string(); });
    column("samples", [](const auto& path) { return path.cost.samples.to_string(); });
    json.end_object();
  }
  json.end_array().end_object();
}

void write_notes(JsonWriter& json, const Diagnostics& diagnostics) {
  constexpr std::string_view kSeverities[] = {"note", "warning", "skipped"};
  json.key("notes").begin_array();
  for (const WordedNote& note : worded_notes(diagnostics)) {
    json.begin_object().key("severity").string(kSeverities[static_cast<size_t>(note.severity)]);
    json.key("code").string(note.code).key("isProblem").boolean(note.is_problem);
    json.key("message").string(printable(note.message)).key("cure").string(printable(note.cure));
    json.end_object();
  }
  json.end_array();
}

void write_marked(JsonWriter& json, std::string_view key, const FrameMarks& marks) {
  std::string digits;
  for (const uint8_t mark : marks) digits += mark != 0 ? '1' : '0';
  json.key(key).string(digits);
}

// What the filters go by.
void write_verdicts(JsonWriter& json, const Profile& profile) {
  write_marked(json, "waits", waiting_frames(profile));
  write_marked(json, "isOwn", own_frames(profile));
  std::string standings;
  for (const Standing standing : has_wait_reasons(profile) ? standings_of(profile) : Standings())
    standings += static_cast<char>('0' + static_cast<int>(standing));
  json.key("standings").string(standings);
  FrameMarks in_scripts;
  for (const FrameId frame : ids_of(profile.frames))
    in_scripts.add(is_script_file(profile.module_of(frame)) ? 1 : 0);
  write_marked(json, "isScript", in_scripts);
  json.key("processes").begin_array();
  for (const StringId name : process_names(profile)) json.integer(index_of(name));
  json.end_array().key("pools").begin_object();
  const HashMap<StringId, std::string> pools = pool_names(profile);
  for (const auto& [name, pool] : std::map<StringId, std::string>(pools.begin(), pools.end()))
    json.key(std::to_string(index_of(name))).string(pool);
  json.end_object().key("metrics").begin_array();
  for (const MetricId metric : listed_metrics(profile)) json.integer(index_of(metric));
  json.end_array().key("followSpeed").begin_array();
  for (const MetricId metric : ids_of(profile.metrics)) {
    if (follows_speed(profile, metric)) json.integer(index_of(metric));
  }
  json.end_array();
}

}  // namespace

std::string page_extras(const PageSubject& subject, const SvgOptions& look) {
  constexpr int kChangeSteps = 16;
  JsonWriter json;
  json.begin_object()
      .key("title")
      .string(printable(subject.title))
      .key("start")
      .string(subject.start);
  json.key("remarks").begin_array();
  for (const std::string& remark : subject.remarks) json.string(remark);
  json.end_array().key("answer").begin_array();
  for (const std::string& line : subject.answer.lines) json.string(printable(line));
  json.end_array().key("causes").begin_array();
  for (const std::string& name : subject.answer.causes) json.string(name);
  json.end_array().key("changeColors").begin_array();
  for (int step = -kChangeSteps; step <= kChangeSteps; ++step) {
    json.integer(as_number(change_color(static_cast<double>(step) / kChangeSteps)));
  }
  json.end_array().key("sources").begin_object();
  for (const auto& [file, text] : subject.sources)
    json.key(std::to_string(index_of(file))).string(text);
  write_routines(json.end_object().key("routines"), subject.routines);
  write_forms(json, subject.profile);
  write_frame_colors(json, subject.profile, look);
  write_verdicts(json, subject.profile);
  write_notes(json, subject.notes);
  if (subject.noise != nullptr) write_comparison(json, *subject.noise);
  return json.end_object().take();
}

}  // namespace flamekit
