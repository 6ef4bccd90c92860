// Frames from profiles that give run-time addresses and a memory map.
//
// An address in a mapped file is kept as its offset in that file, and the mapping moves with it, so
// `address - start + file_offset` is the offset either way. A symbolizer needs no more, and runs
// that loaded the file at different addresses share their frames.
#pragma once

#include "formats/shared/frames/frame_namer.h"

namespace flamekit {

// `info` has the run-time address and mapping. Without a name, the frame is called after its
// module, or else after its address, until its binary names it.
FrameId mapped_frame(FrameNamer& namer, FrameInfo info);

// Whether the frame's name only stands in for a missing one.
bool is_bare_address(const FrameInfo& frame);

// Whether the module is a program or a library, as opposed to the kernel or anonymous memory.
bool is_mapped_file(std::string_view module);

constexpr bool holds(const Mapping& mapping, uint64_t address) {
  return address >= mapping.start && address < mapping.end;
}

}  // namespace flamekit
