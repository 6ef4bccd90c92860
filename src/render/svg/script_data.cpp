#include "render/svg/script_data.h"

#include <utility>

#include "base/json_writer.h"
#include "base/text.h"
#include "base/unicode.h"

namespace flamekit {
namespace {

void write_settings(JsonWriter& json, const Scene& scene) {
  const SvgOptions& options = scene.options;
  const Geometry& geometry = scene.geometry;
  json.key("unit").string(printable(scene.subject.unit)).key("icicle").boolean(options.icicle);
  json.key("showsBothSides")
      .boolean(scene.coloring == Coloring::by_change && !scene.traits.rules.ignores_baseline_width);
  json.key("geometry").begin_object();
  if (options.width) json.key("width").number(geometry.width);
  json.key("margin").number(geometry.margin).key("header").number(geometry.header);
  json.key("footer").number(geometry.footer).key("row").number(geometry.row);
  json.key("frameDrop").number(geometry.frame_drop);
  json.key("rows").integer(geometry.rows).key("gap").number(geometry.gap);
  json.key("leastVisible").number(geometry.least_visible);
  json.key("leastElement").number(geometry.least_element);
  json.key("fontSize").number(options.font_size).end_object();
}

void write_behaviour(JsonWriter& json, const LookTraits& traits) {
  const Behaviour& behaviour = traits.behaviour;
  json.key("behaviour").begin_object();
  json.key("ellipsis").string(traits.fitter.ellipsis());
  json.key("matchColor").string(behaviour.match_color);
  json.key("fadesOthers").boolean(behaviour.fades_others);
  json.key("matchesCase").boolean(behaviour.matches_case);
  json.key("takesPatterns").boolean(behaviour.takes_patterns);
  json.key("followsScrolling").boolean(behaviour.follows_scrolling);
  json.key("toolbarTop").integer(behaviour.toolbar_top);
  if (behaviour.status_prefix) json.key("statusPrefix").string(*behaviour.status_prefix);
  json.end_object();
}

std::string describe_origin(const Label& label) {
  std::vector<std::string> parts;
  if (!label.module.empty()) parts.push_back(printable(label.module));
  if (label.kind == FrameKind::kernel) parts.emplace_back("kernel");
  if (label.kind == FrameKind::jit) parts.emplace_back("JIT");
  if (label.kind == FrameKind::waker) parts.emplace_back("waker");
  if (label.inlined) parts.emplace_back("inlined");
  return join(parts, " · ");
}

void write_labels(JsonWriter& json, const Scene& scene) {
  StringTable origins;
  json.key("labels").begin_array();
  for (const SceneLabel& label : scene.labels) {
    json.begin_array().integer(index_of(origins.intern(describe_origin(label.label))));
    for (const std::string& form : label.forms) json.string(form);
    json.end_array();
  }
  json.end_array().key("origins").begin_array();
  for (size_t i = 0; i < origins.size(); ++i) json.string(origins[id_at<StringId>(i)]);
  json.end_array().key("groups").begin_array();
  for (size_t i = 0; i < scene.labels.size(); ++i) {
    if (scene.labels[i].label.kind == FrameKind::group) json.integer(static_cast<int64_t>(i));
  }
  json.end_array();
}

void write_colors(JsonWriter& json, const Scene& scene) {
  json.key("colors").begin_array();
  for (const Color color : scene.colors) json.string(color.to_hex());
  json.end_array().key("darkColors").begin_array();
  for (size_t i = 0; i < scene.colors.size(); ++i) {
    if (scene.needs_light_text(scene.colors[i])) json.integer(static_cast<int64_t>(i));
  }
  json.end_array();
}

void write_value(JsonWriter& json, Weight value) { json.literal(value.to_string()); }
void write_value(JsonWriter& json, int64_t value) { json.integer(value); }

void write_frames(JsonWriter& json, const Scene& scene) {
  // In a large picture, most frames are an only child, with its parent's figures and no self cost.
  constexpr size_t kMostPlainFrames = 10'000;
  const bool is_brief = scene.frames.size() > kMostPlainFrames;
  const auto column = [&](std::string_view name, const auto& value_of, uint32_t step = 0) {
    constexpr int64_t kShortestRun = 3;
    using Value = decltype(value_of(scene.frames.front()));
    std::vector<Value> values;
    values.reserve(scene.frames.size());
    for (const SceneFrame& frame : scene.frames) values.push_back(value_of(frame));
    json.key(name).begin_array();
    for (auto first = values.begin(); first != values.end();) {
      auto end = first + 1;
      while (is_brief && end != values.end() && *end == end[-1] + Value(step)) ++end;
      if (end - first < kShortestRun) {
        write_value(json, *first++);
        continue;
      }
      write_value(json.begin_array(), *first);
      json.integer(end - first).end_array();
      first = end;
    }
    json.end_array();
  };
  json.key("frames").begin_object();
  column("depth", [](const SceneFrame& frame) { return frame.box.depth; }, /*step=*/1);
  // In full, so that a reader need not believe in more frames than the text has room for.
  json.key("label").begin_array();
  for (const SceneFrame& frame : scene.frames) json.integer(frame.label);
  json.end_array();
  std::vector<uint32_t> last_colors(scene.labels.size(), UINT32_MAX);  // by label
  column("color", [&](const SceneFrame& frame) {
    const bool is_as_before = std::exchange(last_colors[frame.label], frame.color) == frame.color;
    return is_brief && is_as_before ? -1 : int64_t{frame.color};
  });
  column("width", [](const SceneFrame& frame) { return frame.box.width; });
  column("self", [](const SceneFrame& frame) { return frame.box.weight.self; });
  column("pruned", [](const SceneFrame& frame) { return frame.box.hides_children ? 1 : 0; });

  std::vector<Weight> next_start(1);  // at each depth
  column("gap", [&](const SceneFrame& frame) {
    const FlameBox& box = frame.box;
    const Weight gap = box.start - std::exchange(next_start[box.depth], box.start + box.width);
    next_start.resize(box.depth + 1);
    next_start.push_back(box.start);
    return gap;
  });
  if (scene.coloring != Coloring::by_frame)
    column("total", [](const SceneFrame& frame) { return frame.box.weight.total; });
  if (scene.coloring == Coloring::by_change) {
    column("totalBefore", [](const SceneFrame& frame) { return frame.box.baseline.total; });
    column("selfBefore", [](const SceneFrame& frame) { return frame.box.baseline.self; });
  }
  if (scene.has_counts) {
    column("samples", [](const SceneFrame& frame) { return frame.box.count.total; });
    column("selfSamples", [](const SceneFrame& frame) { return frame.box.count.self; });
  }
  json.end_object();
}

}  // namespace

std::string script_data(const Scene& scene) {
  JsonWriter json;
  json.begin_object();
  write_settings(json, scene);
  write_behaviour(json, scene.traits);
  write_labels(json, scene);
  write_colors(json, scene);
  write_frames(json, scene);
  return json.end_object().text();
}

}  // namespace flamekit
