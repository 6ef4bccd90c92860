#include "sampling/symbolizer/locations.h"

#include <algorithm>

#include "sampling/symbolizer/address_frames.h"
#include "io/parallel_tasks.h"

namespace flamekit::perf_data {

const UnwindRule* Locations::unwind_rule(FrameId location) {
  if (index_of(location) >= rules_.size()) rules_.resize(locations_.size());
  std::optional<const UnwindRule*>& known = rules_[index_of(location)];
  if (!known) {
    std::optional<UnwindRule> rule = image_of(location).unwind_rule(locations_[location].place);
    known = rule ? &rule_store_.emplace_back(*std::move(rule)) : nullptr;
  }
  return *known;
}

NamedLocations Locations::name_all(FrameNamer& namer, bool with_lines, unsigned threads) {
  std::vector<std::vector<FrameId>> by_image(images_.size());
  for (const FrameId id : ids_of(locations_))
    by_image[index_of(locations_[id].image)].push_back(id);
  std::erase_if(by_image, [](const auto& group) { return group.empty(); });
  std::ranges::stable_sort(by_image, std::greater(), &std::vector<FrameId>::size);

  IdVector<FrameId, SourceFrames> sources(locations_.size());
  run_tasks(by_image.size(), threads, [&](size_t group) {
    for (const FrameId id : by_image[group]) {
      sources[id] = image_of(id).frames_at(locations_[id].place, with_lines);
    }
  });

  NamedLocations named;
  for (const FrameId id : ids_of(locations_)) {
    Image& home = image_of(id);
    named.frames.add(frames_of_address(namer, home.describe(locations_[id].place), sources[id]));
    if (sources[id].empty()) named.causes.try_emplace(home.path(), home.why_unnamed());
  }
  return named;
}

}  // namespace flamekit::perf_data
