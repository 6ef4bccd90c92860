// The distinct places in code that samples have touched.
//
// While a recording is read, its stacks are made of locations, which take the place of frames and
// have their kind of id. Each is unwound from, and at the end named, only once.
#pragma once

#include <deque>

#include "base/dictionary.h"
#include "formats/shared/frames/frame_namer.h"
#include "sampling/symbolizer/image.h"

namespace flamekit::perf_data {

enum class ImageId : uint32_t {};

// Holds whatever lies in no mapping.
inline constexpr ImageId kNoImage{};

struct Location {
  ImageId image = kNoImage;
  uint64_t place = 0;

  auto key() const { return std::tie(image, place); }
  bool operator==(const Location&) const = default;
};

struct NamedLocations {
  IdVector<FrameId, std::vector<FrameId>> frames;  // by location
  UnnamedCauses causes;
};

class Locations {
 public:
  Locations() { add_image(std::make_unique<Image>("", FrameKind::user)); }

  ImageId add_image(std::unique_ptr<Image> image) { return images_.add(std::move(image)); }
  Image& image(ImageId id) { return *images_[id]; }
  Image& image_of(FrameId location) { return image(locations_[location].image); }

  FrameId intern(const Location& location) { return locations_.intern(location); }
  bool is_mapped(FrameId location) const { return locations_[location].image != kNoImage; }

  // Null if the image has none.
  const UnwindRule* unwind_rule(FrameId location);

  // Reads the images' symbols, on several threads.
  NamedLocations name_all(FrameNamer& namer, bool with_lines, unsigned threads);

 private:
  IdVector<ImageId, std::unique_ptr<Image>> images_;
  Dictionary<FrameId, Location> locations_;
  std::vector<std::optional<const UnwindRule*>> rules_;  // by location, once it is looked up
  std::deque<UnwindRule> rule_store_;
};

}  // namespace flamekit::perf_data
