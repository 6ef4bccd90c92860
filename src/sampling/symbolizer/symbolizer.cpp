#include "sampling/symbolizer/symbolizer.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/dotnet_symbol.h"
#include "io/parallel_tasks.h"
#include "symbols/v8_code.h"

namespace flamekit::sampling {
namespace {

constexpr Reason kPartlyChanged{Severity::note, "binary-partly-changed",
                                "a binary or a debug file of it has changed or gone, so inlined "
                                "frames and lines may be missing",
                                "record again, and leave them alone until flamekit has finished"};

// The largest come first, so that no thread starts on one of those last.
template <class Ids>
std::vector<std::vector<FrameId>> group_by_image(const Locations& locations, const Ids& ids) {
  std::vector<std::vector<FrameId>> groups;
  for (const FrameId id : ids) {
    const size_t image = index_of(locations[id].image);
    if (image >= groups.size()) groups.resize(image + 1);
    groups[image].push_back(id);
  }
  std::erase_if(groups, [](const auto& group) { return group.empty(); });
  std::ranges::stable_sort(groups, std::greater(), &std::vector<FrameId>::size);
  return groups;
}

}  // namespace

Symbolizer::Symbolizer(Locations& locations, Needs needs, unsigned threads)
    : locations_(locations), sources_(locations.size()) {
  const std::vector<std::vector<FrameId>> groups = group_by_image(locations, ids_of(locations));
  run_tasks(groups.size(), threads,
            [&](size_t group) { look_up(locations, groups[group], needs.tells_frames_apart()); });
  for (const FrameId id : ids_of(locations)) {
    Image& image = locations.image_of(id);
    if (knows(id)) continue;
    // Several binaries may have had one path, and then that is what the user needs to hear.
    const Unnamed cause = image.why_unnamed();
    causes_.try_emplace(image.path(), cause);
    if (cause == Unnamed::binary_changed) causes_[image.path()] = cause;
  }
  for (const std::vector<FrameId>& group : groups) {
    const Image& image = locations.image_of(group.front());
    if (image.has_outlived_change()) changed_paths_.push_back(image.path());
  }
}

Symbolizer::Symbolizer(Locations& locations, std::span<const FrameId> wanted)
    : locations_(locations), sources_(locations.size()) {
  for (const std::vector<FrameId>& group : group_by_image(locations, wanted)) {
    look_up(locations, group, /*with_lines=*/true);
  }
}

void Symbolizer::look_up(Locations& locations, std::span<const FrameId> in_one_image,
                         bool with_lines) {
  std::vector<uint64_t> places;
  for (const FrameId id : in_one_image) places.push_back(locations[id].place);
  std::vector<SourceFrames> found =
      locations.image_of(in_one_image.front()).frames_at_each(places, with_lines);
  for (size_t i = 0; i < found.size(); ++i) sources_[in_one_image[i]] = std::move(found[i]);
}

void Symbolizer::report_changes(Diagnostics& diagnostics) const {
  for (const std::string& path : changed_paths_) diagnostics.report(kPartlyChanged, {}, path);
}

std::vector<FrameId> Symbolizer::add_frames(FrameId location, FrameInfo place,
                                            ProfileBuilder& profile) const {
  static const SourceFrames unknown(1);
  std::vector<FrameId> frames;
  if (locations_.image_of(location).is_hidden()) return frames;
  place.name = {};
  for (const SourceFrame& source : knows(location) ? sources_[location] : unknown) {
    if (locations_.veil_of(location).covers(source.symbol)) continue;
    const std::string address = source.symbol.empty() ? fmt::format("{:#x}", place.address) : "";
    place.symbol = source.symbol;
    place.verbatim = address;
    place.file = source.file;
    place.first_line = source.first_line;
    place.line = source.line;
    const auto script = place.kind == FrameKind::jit ? parse_v8_code(source.symbol) : std::nullopt;
    if (script) {
      place.verbatim = source.symbol;
      place.symbol = script->name;
      place.file = script->file;
      place.first_line = script->first_line;
    }
    // Unlike the path of a map or a dump, an assembly is the same in every process and run.
    if (const auto method =
            place.kind == FrameKind::jit ? parse_dotnet_method(source.symbol) : std::nullopt) {
      place.module = method->assembly;
    }
    frames.push_back(profile.symbol_frame(place));
    place.inlined = true;
  }
  return frames;
}

}  // namespace flamekit::sampling
