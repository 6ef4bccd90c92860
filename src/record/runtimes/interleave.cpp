#include "record/runtimes/interleave.h"

#include <algorithm>

namespace flamekit::runtimes {

using sampling::WalkedFrame;

std::span<const WalkedFrame>::iterator find_host(std::span<const WalkedFrame> native,
                                                 uint64_t address) {
  return std::ranges::adjacent_find(
      native, [&](const WalkedFrame& frame, const WalkedFrame& caller) {
        return frame.stack_pointer != 0 && frame.stack_pointer <= address &&
               address < caller.stack_pointer;
      });
}

Interleaver::Interleaver(sampling::Session& session, const sampling::MapRecord& interpreter,
                         sampling::HidesFunction* is_plumbing)
    : locations_(session.locations()),
      image_(locations_[session.locate_middle(interpreter)].image),
      leaf_veil_(locations_.veil({.hides = is_plumbing})),
      caller_veil_(locations_.veil({.hides = is_plumbing, .hides_unnamed = true})) {}

bool Interleaver::is_in_interpreter(const WalkedFrame& frame) const {
  return locations_[frame.location].image == image_;
}

void Interleaver::weave(ProcessMemory& memory, std::span<const InterpretedFrame> interpreted,
                        std::vector<WalkedFrame>& frames) {
  woven_.clear();
  std::span<const WalkedFrame> native = frames;
  size_t placed = 0;
  for (size_t i = 0; i < interpreted.size(); ++i) {
    const uint64_t address = interpreted[i].host;
    if (address == 0) continue;
    const auto host = find_host(native, address);
    memory.spend_on_comparisons(static_cast<uint64_t>(host - native.begin()));
    if (host == native.end()) continue;
    keep_native({native.begin(), host});
    keep_interpreted(interpreted.subspan(placed, i + 1 - placed));
    native = {host + 1, native.end()};
    placed = i + 1;
  }
  keep_native(native);
  keep_interpreted(interpreted.subspan(placed));
  frames.swap(woven_);
}

void Interleaver::keep_native(std::span<const WalkedFrame> native) {
  for (WalkedFrame frame : native) {
    if (is_in_interpreter(frame)) {
      frame.location =
          locations_.veiled(frame.location, woven_.empty() ? leaf_veil_ : caller_veil_);
    }
    woven_.push_back(frame);
  }
}

void Interleaver::keep_interpreted(std::span<const InterpretedFrame> interpreted) {
  for (const InterpretedFrame& frame : interpreted) woven_.push_back({.location = frame.location});
}

}  // namespace flamekit::runtimes
