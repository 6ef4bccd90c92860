#include "record/runtimes/python/stack_reader.h"

#include <algorithm>

namespace flamekit::runtimes::python {

using sampling::WalkedFrame;

StackReader::StackReader(const Layout& layout, const Addresses& addresses,
                         sampling::Session& session, Interleaver& interleaver)
    : layout_(layout),
      loop_(addresses.loop),
      interleaver_(interleaver),
      states_(layout_, addresses.runtime),
      chain_(layout_),
      codes_(layout_, session) {}

void StackReader::add_frames(const StillThread& thread, std::vector<WalkedFrame>& frames) {
  walk(thread.memory, states_.recall(thread, frames), frames);
  // A call of the loop that runs none of these frames is likely to run another state's.
  const ptrdiff_t loops = count_loops(frames);
  if (raw_.empty() || loops > std::ranges::count_if(raw_, &RawFrame::host)) {
    const std::span<const uint64_t> found =
        states_.search(thread, frames, raw_.empty() && loops > 0);
    if (!found.empty()) walk(thread.memory, found, frames);
  }
  locate(thread.memory);
  interleaver_.weave(thread.memory, located_, frames);
}

void StackReader::walk(ProcessMemory& memory, std::span<const uint64_t> states,
                       std::span<const WalkedFrame> native) {
  const FrameChain::IsForeign is_foreign = [&](uint64_t address) {
    const auto host = find_host(native, address);
    memory.spend_on_comparisons(native.size());
    return host != native.end() && !interleaver_.is_in_interpreter(*host);
  };
  raw_.clear();
  for (const uint64_t state : states) chain_.walk(memory, state, is_foreign, raw_);
}

ptrdiff_t StackReader::count_loops(std::span<const WalkedFrame> native) const {
  return std::ranges::count_if(
      native, [&](const WalkedFrame& frame) { return frame.address - loop_.address < loop_.size; });
}

void StackReader::locate(ProcessMemory& memory) {
  codes_.start_sample();
  located_.clear();
  for (const RawFrame& frame : raw_) {
    if (const std::optional<FrameId> location = codes_.locate(memory, frame)) {
      located_.push_back({*location, frame.host});
    } else if (!located_.empty() && located_.back().host == 0) {
      located_.back().host = frame.host;
    }
  }
}

}  // namespace flamekit::runtimes::python
