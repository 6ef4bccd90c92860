#include "sampling/symbolizer/bare_addresses.h"

#include <algorithm>

#include "base/module_kind.h"
#include "model/expand_frames.h"
#include "sampling/symbolizer/binary_image.h"
#include "sampling/symbolizer/symbolizer.h"
#include "symbols/build_id.h"

namespace flamekit::sampling {
namespace {

ImageId add_image_of(const FrameInfo& frame, std::optional<Date> saved,
                     const SymbolOptions& options, Locations& locations) {
  const ImageId id = locations.add_image(binary_image(
      binary_name_of(frame, saved), options,
      frame.bare == BareAddress::in_file ? PlaceOrigin::file_start : PlaceOrigin::base_address));
  locations.image(id).note_mapping(frame.mapping);
  return id;
}

// Each frame's location, or `kNo` if it is not bare.
IdVector<FrameId, FrameId> locate_frames(const Profile& profile, std::optional<Date> saved,
                                         const SymbolOptions& options, Locations& locations) {
  HashMap<ModuleId, ImageId> images;
  IdVector<FrameId, FrameId> located(profile.frames.size(), kNo<FrameId>);
  for (const FrameId id : ids_of(profile.frames)) {
    const FrameInfo frame = describe(profile, id);
    if (frame.bare == BareAddress::none) continue;
    const auto [image, is_new] =
        images.try_emplace(profile.functions[profile.frames[id].function].module);
    if (is_new) image.value() = add_image_of(frame, saved, options, locations);
    located[id] = locations.intern(
        {image->second, frame.address - frame.mapping.start + frame.mapping.file_offset});
  }
  return located;
}

}  // namespace

// These formats do not say which machine they are from. Without a build id, a file must have code
// of the right size, and be older than the profile. That shows nothing for a system's own files, as
// two releases of a library often fill the same number of pages.
BinaryName binary_name_of(const FrameInfo& frame, std::optional<Date> saved) {
  BinaryName name{.path = std::string(frame.module), .unchanged_since = saved};
  if (is_valid_build_id(frame.build_id)) name.build_id = frame.build_id;
  if (frame.bare == BareAddress::in_file && !is_packaged(frame.module)) {
    name.code_range = {frame.mapping.file_offset, frame.mapping.end - frame.mapping.start};
  }
  return name;
}

bool has_bare_addresses(const Profile& profile) {
  return std::ranges::any_of(profile.frames,
                             [](const Frame& frame) { return frame.bare != BareAddress::none; });
}

UnnamedCauses symbolize_bare_addresses(Profile& profile, const std::vector<std::string>& inputs,
                                       const Options& options, Needs needs,
                                       Diagnostics& diagnostics) {
  if (!has_bare_addresses(profile)) return {};

  Locations locations;
  const IdVector<FrameId, FrameId> located =
      locate_frames(profile, date_of_oldest(inputs), options.symbols, locations);
  const Symbolizer symbols(locations, needs, options.threads);
  profile = expand_frames(profile, needs, [&](FrameId id, ProfileBuilder& target) {
    FrameInfo frame = describe(profile, id);
    frame.bare = BareAddress::none;
    const bool is_found = located[id] != kNo<FrameId> && symbols.knows(located[id]);
    return is_found ? symbols.add_frames(located[id], frame, target)
                    : std::vector{target.frame(frame)};
  });
  symbols.report_changes(diagnostics);
  return symbols.causes();
}

}  // namespace flamekit::sampling
