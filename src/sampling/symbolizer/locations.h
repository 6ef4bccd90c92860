// The distinct places in code that samples have touched.
//
// While a recording is read, its stacks are made of locations, which take the place of frames and
// have their kind of id. Each is unwound from, and at the end looked up, only once.
#pragma once

#include <deque>

#include "base/dictionary.h"
#include "sampling/symbolizer/image.h"

namespace flamekit::sampling {

enum class ImageId : uint32_t {};

// Holds whatever lies in no mapping.
inline constexpr ImageId kNoImage{};

using HidesFunction = bool(std::string_view symbol);

// Which of the functions at a location stay out of the profile. Their weight is their caller's.
struct Veil {
  HidesFunction* hides = nullptr;
  bool hides_unnamed = false;

  bool covers(std::string_view symbol) const {
    return symbol.empty() ? hides_unnamed : hides != nullptr && hides(symbol);
  }
  bool operator==(const Veil&) const = default;
};

enum class VeilId : uint32_t {};

struct Location {
  ImageId image = kNoImage;
  uint64_t place = 0;
  VeilId veil{};  // the first covers nothing

  auto key() const { return std::tie(image, place, veil); }
  bool operator==(const Location&) const = default;
};

class Locations {
 public:
  using IdType = FrameId;

  Locations() {
    add_image(std::make_unique<Image>("", FrameKind::user));
    veil({});
  }

  ImageId add_image(std::unique_ptr<Image> image) { return images_.add(std::move(image)); }
  Image& image(ImageId id) { return *images_[id]; }
  Image& image_of(FrameId location) const { return *images_[locations_[location].image]; }

  void let_go_of_images() {
    for (const std::unique_ptr<Image>& image : images_) image->let_go();
  }

  FrameId intern(const Location& location) { return locations_.intern(location); }
  const Location& operator[](FrameId location) const { return locations_[location]; }
  size_t size() const { return locations_.size(); }
  bool is_mapped(FrameId location) const { return locations_[location].image != kNoImage; }

  VeilId veil(const Veil& veil);
  const Veil& veil_of(FrameId location) const { return veils_[locations_[location].veil]; }
  FrameId veiled(FrameId location, VeilId veil) {
    return intern({locations_[location].image, locations_[location].place, veil});
  }

  // Null if the image has none.
  const UnwindRule* unwind_rule(FrameId location);

  // Whether a frame pointer that led from `callee`, which has no rule, to `caller` was not its own.
  bool is_false_caller(FrameId callee, FrameId caller);

  // A frame with all but its symbol, file and lines.
  FrameInfo describe(FrameId location) {
    return image_of(location).describe(locations_[location].place);
  }

 private:
  IdVector<ImageId, std::unique_ptr<Image>> images_;
  IdVector<VeilId, Veil> veils_;
  Dictionary<FrameId, Location> locations_;
  std::vector<std::optional<const UnwindRule*>> rules_;  // by location, once it is looked up
  std::deque<UnwindRule> rule_store_;
  HashMap<FrameId, bool> refutes_guess_;
};

}  // namespace flamekit::sampling
