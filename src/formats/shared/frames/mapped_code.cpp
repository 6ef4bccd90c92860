#include "formats/shared/frames/mapped_code.h"

#include <fmt/format.h>

#include "base/module_kind.h"

namespace flamekit {
namespace {

std::string spell_address(uint64_t address) { return fmt::format("{:#x}", address); }

void make_file_relative(FrameInfo& frame) {
  const auto [start, end, offset] = frame.mapping;
  if (!holds(frame.mapping, frame.address) || end - start > UINT64_MAX - offset) return;
  frame.address = frame.address - start + offset;
  frame.mapping = {offset, offset + (end - start), offset};
}

}  // namespace

bool is_mapped_file(std::string_view module) {
  return !module.empty() && !module.starts_with('[') && !module.starts_with("//anon") &&
         !is_kernel_module(module) && !is_jit_module(module);
}

FrameId mapped_frame(ProfileBuilder& profile, FrameInfo info) {
  std::string address;
  if (info.symbol.empty() && info.name.empty()) {
    if (is_mapped_file(info.module) && holds(info.mapping, info.address)) {
      info.bare = BareAddress::in_file;
    }
    address = info.address != 0 ? spell_address(info.address) : std::string(kUnknownName);
    info.verbatim = address;
    if (info.module.empty()) info.symbol = address;
  }
  if (is_mapped_file(info.module)) make_file_relative(info);
  return profile.symbol_frame(info);
}

bool is_bare_address(const FrameInfo& frame) {
  if (frame.address == 0) return false;
  return frame.name ==
         (frame.module.empty() ? spell_address(frame.address) : name_after_module(frame.module));
}

bool awaits_symbol(const FrameInfo& frame) {
  const bool can_be_placed = frame.module.empty() || frame.mapping.end != 0;
  return can_be_placed && !frame.inlined && frame.file.empty() && frame.line == 0 &&
         is_bare_address(frame);
}

}  // namespace flamekit
