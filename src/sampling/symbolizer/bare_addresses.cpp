#include "sampling/symbolizer/bare_addresses.h"

#include <algorithm>

#include "sampling/symbolizer/address_frames.h"
#include "model/merge.h"
#include "symbols/build_id.h"

namespace flamekit {
namespace {

FileRange range_of(const Mapping& mapping) {
  return {mapping.file_offset, mapping.end - mapping.start};
}

// These formats do not say which machine they are from. Without a build id, the size of its code
// has to vouch for a file.
BinaryName binary_of(const FrameInfo& frame) {
  BinaryName name{.path = std::string(frame.module)};
  if (is_valid_build_id(frame.build_id)) name.build_id = frame.build_id;
  if (frame.bare == BareAddress::in_file) name.code_range = range_of(frame.mapping);
  return name;
}

SourceFrames look_up(Binary& binary, const FrameInfo& frame, bool with_lines) {
  const uint64_t offset = frame.address - frame.mapping.start + frame.mapping.file_offset;
  const std::optional<uint64_t> address = frame.bare == BareAddress::in_file
                                              ? binary.address_of(offset, range_of(frame.mapping))
                                              : binary.base_address() + offset;
  return address ? binary.frames_at(*address, with_lines) : SourceFrames();
}

}  // namespace

UnnamedCauses name_bare_addresses(Profile& profile, const ReadOptions& options, Needs needs) {
  const auto is_bare = [](const Frame& frame) { return frame.bare != BareAddress::none; };
  if (std::ranges::none_of(profile.frames, is_bare)) return {};

  ProfileBuilder named(needs);
  FrameNamer namer(named, options);
  UnnamedCauses causes;
  HashMap<ModuleId, FoundBinary> binaries;
  IdVector<FrameId, std::vector<FrameId>> expansions;
  for (const FrameId id : ids_of(profile.frames)) {
    FrameInfo frame = describe(profile, id);
    SourceFrames sources;
    if (frame.bare != BareAddress::none && namer.style() != NameStyle::raw) {
      const ModuleId module = profile.functions[profile.frames[id].function].module;
      if (!binaries.contains(module))
        binaries[module] = find_binary(binary_of(frame), options.symbols);
      const auto& [binary, absence] = binaries[module];
      if (binary != nullptr) sources = look_up(*binary, frame, needs.tells_frames_apart());
      causes.try_emplace(std::string(frame.module),
                         binary ? Unnamed::no_symbols : cause_of(absence));
    }
    frame.bare = BareAddress::none;
    expansions.add(sources.empty() ? std::vector{named.frame(frame)}
                                   : frames_of_address(namer, frame, sources));
  }

  ProfileCopier copier(named, profile, ProfileCopier::Frames::left_out);
  StackExpander stacks(named, profile.stacks, expansions);
  copier.copy_rows(
      [&](const SampleTable& table, size_t row) { return stacks.expand(table.stacks[row]); });
  copier.copy_counters();
  profile = std::move(named).finish();
  return causes;
}

}  // namespace flamekit
