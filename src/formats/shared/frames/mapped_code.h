// Frames from profiles that give run-time addresses and a memory map.
//
// An address in a mapped file is kept as its offset in that file, and the mapping moves with it, so
// `address - start + file_offset` is the offset either way. A symbolizer needs no more, and runs
// that loaded the file at different addresses share their frames.
#pragma once

#include "model/builder.h"

namespace flamekit {

// `info` has the run-time address and mapping. Without a symbol or a name, the frame awaits one
// from its binary; without a module either, its address is all that tells it from others.
FrameId mapped_frame(ProfileBuilder& profile, FrameInfo info);

// Whether the frame's name only stands in for a missing one.
bool is_bare_address(const FrameInfo& frame);

// Whether the frame is best written without a function, so that its reader can look one up.
bool awaits_symbol(const FrameInfo& frame);

// Whether the module is a program or a library, as opposed to the kernel or anonymous memory.
bool is_mapped_file(std::string_view module);

constexpr bool holds(const Mapping& mapping, uint64_t address) {
  return address >= mapping.start && address < mapping.end;
}

}  // namespace flamekit
