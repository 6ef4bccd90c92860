#include "pipeline/naming/script_places.h"

#include <algorithm>

#include "model/expand_frames.h"
#include "names/script_place.h"

namespace flamekit {

// C's places alone do not count: flamekit itself writes those, when it is asked for lines.
bool has_places_in_names(const Profile& profile) {
  return std::ranges::any_of(profile.functions, [&](const Function& function) {
    if (function.file != StringId{}) return false;
    const auto place =
        parse_script_place(function.name != StringId{} ? profile.strings[function.name]
                                                       : profile.symbols[function.symbol]);
    return place && !place->is_native;
  });
}

Profile with_places_split(const Profile& profile, Needs needs) {
  return expand_frames(profile, needs, [&](FrameId id, ProfileBuilder& target) {
    FrameInfo frame = describe(profile, id);
    const std::string_view whole = frame.name.empty() ? frame.symbol : frame.name;
    const bool may_have_place = frame.file.empty() && frame.kind != FrameKind::group;
    if (const auto place = may_have_place ? parse_script_place(whole) : std::nullopt) {
      frame.name = place->function;
      frame.symbol = {};
      frame.symbol_kind = SymbolKind::label;
      frame.verbatim = whole;
      frame.file = place->file;
      frame.line = place->line;
      if (frame.module.empty() && !place->is_native) frame.module = place->file;
    }
    return std::vector{target.frame(frame)};
  });
}

}  // namespace flamekit
