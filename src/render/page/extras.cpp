#include "render/page/extras.h"

#include "analysis/filters/filters.h"
#include "base/json_writer.h"
#include "base/unicode.h"
#include "names/shorten.h"
#include "render/colors/default_colors.h"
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

// A frame has one colour, that of the first place where it is called.
void write_frame_colors(JsonWriter& json, const Profile& profile, const SvgOptions& look) {
  Dictionary<FrameId, Label> labels;
  const FrameId root = labels.intern({.kind = FrameKind::group});
  IdVector<FrameId, FrameId> label_of(profile.frames.size(), kNo<FrameId>);
  for (const StackId stack : ids_of(profile.stacks)) {
    if (stack == kEmptyStack || label_of[profile.stacks.frame(stack)] != kNo<FrameId>) continue;
    const StackId parent = profile.stacks.parent(stack);
    const FrameInfo frame = describe(profile, profile.stacks.frame(stack));
    label_of[profile.stacks.frame(stack)] = labels.intern(
        in_context({std::string(frame.name), std::string(frame.module), frame.kind, frame.inlined},
                   labels[parent == kEmptyStack ? root : label_of[profile.stacks.frame(parent)]]));
  }
  IdVector<FrameId, Color> colors;
  for (const Label& label : labels) colors.add(color_of_label(label, look));
  json.key("rootColor").integer(as_number(colors[root])).key("frameColors").begin_array();
  for (const FrameId label : label_of)
    json.integer(label != kNo<FrameId> ? as_number(colors[label]) : 0);
  json.end_array();
}

void write_noise(JsonWriter& json, const Profile& profile, const FrameNoise& noise) {
  json.key("noise").begin_object();
  for (const auto& [key, steady] :
       {std::pair("steadyTotals", &noise.steady), {"steadySelves", &noise.steady_in_self}}) {
    json.key(key).begin_array();
    for (const StringId name : function_names(profile)) {
      if (steady->contains(profile.strings[name])) json.integer(index_of(name));
    }
    json.end_array();
  }
  json.key("isWholeSteady").boolean(noise.is_whole_steady);
  json.key("beforeVariance")
      .number(noise.before_variance)
      .key("afterVariance")
      .number(noise.after_variance);
  json.end_object();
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
  json.key("idle").string(idle_expression()).key("remarks").begin_array();
  for (const std::string& remark : subject.remarks) json.string(remark);
  json.end_array().key("changeColors").begin_array();
  for (int step = -kChangeSteps; step <= kChangeSteps; ++step) {
    json.integer(as_number(change_color(static_cast<double>(step) / kChangeSteps)));
  }
  json.end_array().key("sources").begin_object();
  for (const auto& [file, text] : subject.sources)
    json.key(std::to_string(index_of(file))).string(text);
  json.end_object();
  write_forms(json, subject.profile);
  write_frame_colors(json, subject.profile, look);
  if (subject.noise != nullptr) write_noise(json, subject.profile, *subject.noise);
  return json.end_object().take();
}

}  // namespace flamekit
