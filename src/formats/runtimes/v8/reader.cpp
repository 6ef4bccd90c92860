#include "formats/runtimes/v8/reader.h"

#include <algorithm>

#include "base/text.h"
#include "formats/runtimes/v8/cpu_profile.h"

namespace flamekit::v8 {
namespace {

Confidence recognise_cpu_profile(std::string_view head) {
  const bool fits = (has_top_level_key(head, "nodes") && contains(head, "\"callFrame\"")) ||
                    (has_top_level_key(head, "head") && contains(head, "\"hitCount\"")) ||
                    has_top_level_key(head, "timeDeltas");
  return fits ? Confidence::certain : Confidence::none;
}

Confidence recognise_heap_profile(std::string_view head) {
  const bool fits = has_top_level_key(head, "head") && contains(head, "\"selfSize\"");
  return fits ? Confidence::certain : Confidence::none;
}

void read_document(ReadContext& context, const std::function<void(JsonStream&)>& read) {
  JsonStream json(context.input, context.options.block_bytes);
  context.salvage([&] {
    read(json);
    if (!json.at_end()) throw Damage(json.offset(), "text follows the profile");
  });
}

void read_cpu_profile(ReadContext& context) {
  CpuProfile profile(context);
  read_document(context, [&](JsonStream& json) { profile.read_part(json); });
  profile.finish(TrackId{});
}

// The nodes' sizes are V8's estimates of the whole heap, which its `samples` do not add up to.
void read_heap_profile(ReadContext& context) {
  ProfileBuilder& profile = context.profile;
  const TableId table = profile.table({profile.metric("heap", units::kBytes)});
  const NodeReader::WeightSink add = [&](StackId stack, Weight size) {
    profile.add(table, {stack}, size);
  };
  NodeReader nodes(context);
  read_document(context, [&](JsonStream& json) {
    json.object([&](std::string_view key) {
      if (key == "head") nodes.read_nested(json, add);
    });
  });
  nodes.pass_on_weights(add);
}

}  // namespace

const Reader kHeapReader{recognise_heap_profile, read_heap_profile};
const Reader kCpuReader{recognise_cpu_profile, read_cpu_profile};

}  // namespace flamekit::v8
