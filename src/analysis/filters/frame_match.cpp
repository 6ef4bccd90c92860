#include "analysis/filters/frame_match.h"

#include <algorithm>

namespace flamekit {
namespace {

bool any_found_in(std::span<const Pattern> patterns, std::string_view text) {
  return std::ranges::any_of(patterns,
                             [&](const Pattern& pattern) { return pattern.found_in(text); });
}

}  // namespace

FrameMarks match_frames(const Profile& profile, std::span<const Pattern> patterns, MatchIn where) {
  FrameMarks marks(profile.frames.size());
  if (patterns.empty()) return marks;
  IdVector<StringId, std::optional<bool>> verdicts(profile.strings.size());
  const auto matches = [&](StringId text) {
    if (!verdicts[text])
      verdicts[text] = text != StringId{} && any_found_in(patterns, profile.strings[text]);
    return *verdicts[text];
  };
  for (const FrameId frame : ids_of(profile.frames)) {
    const Function& function = profile.functions[profile.frames[frame].function];
    const bool is_marked =
        matches(function.name) ||
        (where == MatchIn::name_file_or_module &&
         (matches(function.file) || matches(profile.modules[function.module].path)));
    marks[frame] = is_marked ? 1 : 0;
  }
  return marks;
}

LargeIdVector<StackId, uint8_t> stacks_with(const StackTable& stacks, const FrameMarks& marks) {
  LargeIdVector<StackId, uint8_t> found(stacks.size());
  for (const StackId stack : ids_of(stacks)) {
    if (stack != kEmptyStack)
      found[stack] = found[stacks.parent(stack)] | marks[stacks.frame(stack)];
  }
  return found;
}

}  // namespace flamekit
