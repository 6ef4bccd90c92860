#include "record/linux/heap/stacks.h"

#include <algorithm>
#include <cstring>

#include "base/text.h"

namespace flamekit::heap {
namespace {

constexpr Reason kOwnAllocator{
    Severity::warning, "own-allocator",
    "a program has an allocator built in, whose objects are not seen",
    "--metric mapped may show what that takes from the kernel; or link it to a shared allocator"};

// In bytes under the frame's end.
std::optional<uint64_t> slot_of(const Formula& formula, uint64_t most) {
  const uint64_t depth = 0 - static_cast<uint64_t>(formula.offset);
  const bool fits =
      formula == word_at(kFrameAddress, formula.offset) && depth >= 8 && depth <= most;
  return fits ? std::optional(depth) : std::nullopt;
}

std::optional<preload::Step> step_for(const UnwindRule& rule, RegisterRoles roles) {
  if (!rule.return_address) return preload::Step();
  const Formula& end = rule.frame_address;
  const auto return_slot = slot_of(*rule.return_address, UINT8_MAX);
  const auto saved = std::ranges::find(rule.saved, roles.frame_pointer, &SavedRegister::number);
  const auto pointer_slot = saved == rule.saved.end() ? 0 : slot_of(saved->value, UINT16_MAX);
  if (rule.is_signal_frame || rule.is_injected || rule.switches_stack || !return_slot ||
      !pointer_slot || end.loads != 0 || end.offset != static_cast<int32_t>(end.offset) ||
      (end.base != roles.stack_pointer && end.base != roles.frame_pointer)) {
    return std::nullopt;
  }
  return preload::Step{static_cast<int32_t>(end.offset), static_cast<uint8_t>(*return_slot),
                       end.base == roles.frame_pointer, static_cast<uint16_t>(*pointer_slot)};
}

}  // namespace

void Stacks::add_to_listing(const preload::Message& message, std::string_view piece) {
  if (!piece.empty()) return void(listing_ += piece);
  // A worker that is forked after `chroot` has no /proc, and the code of its parent.
  if (listing_.empty() && listings_ == 0) {
    const auto& parents = session_.tasks().memory_of(static_cast<pid_t>(message.address));
    session_.tasks().memory_of(pid_) = session_.maps().copy_of(parents);
  }
  const ListedCode::Changes changes = code_.update(std::exchange(listing_, {}));
  std::vector<sampling::MapRecord> maps = code_mappings(pid_, changes.added);
  for (sampling::MapRecord& map : maps) {
    // The listing is a little old, and /proc may have another library at that address by now.
    if (!map.path.ends_with(" (deleted)")) map.other_path.clear();
    session_.map(map);
  }
  const FrameId allocator = session_.maps().locate(session_.tasks().memory_of(pid_), message.size);
  allocator_ = session_.locations()[allocator].image;
  if (listings_ == 0 && !maps.empty()) warn_of_own_allocator(maps.front());
  if (changes.has_removed) {
    channel_.steps.clear();
    taught_.clear();
  }
  channel_.listings.store(++listings_, std::memory_order_release);
}

void Stacks::warn_of_own_allocator(const sampling::MapRecord& program) {
  for (const std::string_view name :
       {"malloc", "je_malloc", "_rjem_malloc", "mi_malloc", "tc_malloc", "runtime.mallocgc"}) {
    if (session_.find_symbol(program, name))
      return diagnostics_.report(kOwnAllocator, {}, base_name(program.path));
  }
}

std::span<const FrameId> Stacks::locate(const preload::Message& message, std::string_view bytes) {
  located_.clear();
  if (message.stack == preload::StackForm::walked) {
    const sampling::AddressSpace& memory = session_.tasks().memory_of(pid_);
    for (uint64_t call = 0; bytes.size() >= sizeof call; bytes.remove_prefix(sizeof call)) {
      std::memcpy(&call, bytes.data(), sizeof call);
      located_.push_back(session_.maps().locate(memory, call));
    }
  } else if (bytes.size() >= sizeof(preload::StackTop)) {
    unwind(message, bytes);
  }
  if (located_.empty()) return {};

  sampling::Locations& locations = session_.locations();
  const sampling::ImageId library = locations[located_.front()].image;
  if (library != sampling::kNoImage) locations.image(library).hide();
  const auto is_ours = [&](FrameId location) { return locations[location].image == library; };
  return {std::ranges::find_if_not(located_, is_ours), located_.end()};
}

void Stacks::unwind(const preload::Message& message, std::string_view bytes) {
  preload::StackTop top{};
  std::memcpy(&top, bytes.data(), sizeof top);
  ThreadState state{.program_counter = top.call,
                    .stack = bytes.substr(sizeof top),
                    .is_stack_cut = message.stack == preload::StackForm::cut};
  state.registers[roles_.stack_pointer] = top.stack_pointer;
  state.registers[roles_.frame_pointer] = top.frame_pointer;
  session_.walk(pid_, state, static_cast<uint64_t>(message.time), walked_);
  for (const sampling::WalkedFrame& frame : walked_.frames) teach(frame);
  const std::span<const FrameId> locations = session_.locate(walked_);
  located_.assign(locations.begin(), locations.end());
}

void Stacks::teach(const sampling::WalkedFrame& frame) {
  constexpr size_t kMostSteps = preload::StepTable::kSlots / 4 * 3;
  if (taught_.size() == kMostSteps || !taught_.try_emplace(frame.address).second) return;
  const UnwindRule* rule = session_.locations().unwind_rule(frame.location);
  if (const auto step = rule != nullptr ? step_for(*rule, roles_) : std::nullopt)
    channel_.steps.add(frame.address, *step);
}

}  // namespace flamekit::heap
