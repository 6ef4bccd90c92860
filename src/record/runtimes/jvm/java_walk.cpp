#include "record/runtimes/jvm/java_walk.h"

#include <utility>

namespace flamekit::runtimes::jvm {
namespace {

// By their DWARF numbers. While the interpreter makes a call, it moves the return address through
// rax, and has the caller's stack pointer in r13. Otherwise r13 points at the current bytecode.
constexpr RegisterNumber kRax = 0;
constexpr RegisterNumber kRbp = 6;
constexpr RegisterNumber kRsp = 7;
constexpr RegisterNumber kR13 = 13;

// Bytes under the frame pointer, from HotSpot's frame_x86.hpp.
constexpr uint64_t kCallersSpSlot = 8;
constexpr uint64_t kMethodSlot = 24;
constexpr uint64_t kCallWrapperSlot = 48;
constexpr uint64_t bytecode_slot(int release) { return release == 8 ? 56 : 64; }

constexpr uint64_t kLargestFrame = uint64_t{1} << 21;  // 65,535 locals and as many operands fit
constexpr uint64_t kSearchedBytes = 4096;              // a stub may save every vector register

constexpr size_t kMostJavaFrames = size_t{1} << 17;

bool is_just_above(uint64_t address, uint64_t stack_pointer) {
  return address - stack_pointer < kLargestFrame;
}

}  // namespace

std::optional<Position> position_in_anchor(const Layout& layout, ProcessMemory& memory,
                                           uint64_t anchor) {
  const uint64_t sp = layout.frames.anchor_sp.of(memory, anchor);
  if (sp == 0) return std::nullopt;
  const uint64_t pc = layout.frames.anchor_pc.of(memory, anchor);
  return Position{pc != 0 ? pc : memory.word(sp - 8), sp,
                  layout.frames.anchor_fp.of(memory, anchor)};
}

// Every frame saves its caller's frame pointer right under the return address.
Position JavaWalk::caller_above(uint64_t return_slot) {
  return {word(return_slot), return_slot + 8, word(return_slot - 8)};
}

Method* JavaWalk::interpreted_method(const Position& frame) {
  if (!is_just_above(frame.fp - kMethodSlot, frame.sp)) return nullptr;
  return methods_.at(glance_, word(frame.fp - kMethodSlot));
}

std::optional<Position> JavaWalk::leave_interpreted(const Position& frame,
                                                    std::optional<uint64_t> bytecode) {
  Method* method = interpreted_method(frame);
  if (method == nullptr) return std::nullopt;
  if (!bytecode) bytecode = word(frame.fp - bytecode_slot(layout_.release));
  locations_.push_back(methods_.locate(*method, *bytecode - method->identity.bytecodes));
  // The callee's locals lie between the return address and the caller's own frame.
  const Position caller{word(frame.fp + 8), word(frame.fp - kCallersSpSlot), word(frame.fp)};
  return is_just_above(caller.sp, frame.fp) ? std::optional(caller) : std::nullopt;
}

std::optional<Position> JavaWalk::leave_compiled(const Position& frame, const Site* site) {
  if (site->original_pc_offset) {
    site = code_.at(glance_, word(frame.sp + *site->original_pc_offset) - 1);
  }
  if (site == nullptr || site->frame_bytes == 0) return std::nullopt;
  locations_.insert(locations_.end(), site->locations.begin(), site->locations.end());
  // One step may stand for hundreds of inlined calls.
  if (locations_.size() >= kMostJavaFrames) steps_left_ = 0;
  return caller_above(frame.sp + site->frame_bytes - 8);
}

std::optional<JavaWalk::Exit> JavaWalk::leave_java(const Position& stub, bool has_wrapper) {
  if (!is_just_above(stub.fp, stub.sp)) return std::nullopt;
  Exit exit{caller_above(stub.fp + 8)};
  if (exit.native_caller.pc == 0 || code_.contains(exit.native_caller.pc)) return std::nullopt;
  if (!has_wrapper) return exit;
  const uint64_t wrapper = word(stub.fp - kCallWrapperSlot);
  if (!is_just_above(wrapper, stub.fp)) return std::nullopt;
  exit.earlier_java =
      position_in_anchor(layout_, memory_, wrapper + layout_.frames.wrapper_anchor.offset);
  return exit;
}

// NOLINTBEGIN(misc-no-recursion): a search starts no other, which bounds the depth

// A virtual thread that has been parked gets its frames back from the heap a few at a time. The
// last of those returns to a stub that fetches more, and the frames of its carrier lie just above.
std::optional<JavaWalk::Exit> JavaWalk::leave_continuation(const Position& barrier) {
  locations_.push_back(methods_.locate_label("[parked frames]"));
  const std::optional<Exit> exit = search_stack(barrier, barrier.sp);
  if (!exit) locations_.pop_back();
  return exit;
}

std::optional<JavaWalk::Exit> JavaWalk::climb(Position frame) {
  while (steps_left_ > 0) {
    --steps_left_;
    if (frame.pc == layout_.frames.call_stub_return) return leave_java(frame, true);
    const Site* site = code_.at(glance_, frame.pc - 1);
    if (site == nullptr) break;
    if (site->kind == Site::Kind::upcall) return leave_java(frame, false);
    if (site->kind == Site::Kind::continuation_stub) return leave_continuation(frame);
    const std::optional<Position> caller = site->kind == Site::Kind::interpreter
                                               ? leave_interpreted(frame)
                                               : leave_compiled(frame, site);
    if (!caller) break;
    frame = *caller;
  }
  return std::nullopt;
}

std::optional<JavaWalk::Exit> JavaWalk::attempt(const Position& caller) {
  if (!code_.contains(caller.pc)) return std::nullopt;
  const size_t size_before = locations_.size();
  std::optional<Exit> exit = climb(caller);
  // No false trail is as long as one that uses up the steps.
  if (!exit && steps_left_ > 0) locations_.resize(size_before);
  return exit;
}

std::optional<JavaWalk::Exit> JavaWalk::search_stack(const Position& frame, uint64_t first_slot) {
  if (std::exchange(is_searching_, true)) return std::nullopt;
  std::optional<Exit> exit;
  for (uint64_t offset = 0; !exit && offset < kSearchedBytes; offset += 8) {
    const Position caller = caller_above(first_slot + offset);
    exit = attempt(caller);
    if (!exit) exit = attempt({caller.pc, caller.sp, frame.fp});
  }
  is_searching_ = false;
  return exit;
}

// NOLINTEND(misc-no-recursion)

// Whether all that the frame holds is the saved frame pointer: after `push rbp`, or at `pop rbp`.
bool JavaWalk::is_at_push_or_pop(uint64_t pc) {
  const auto bytes = memory_.read<std::array<uint8_t, 2>>(pc - 1);
  return bytes && ((*bytes)[1] == 0x5d || *bytes == std::array<uint8_t, 2>{0x55, 0x48});
}

std::optional<JavaWalk::Exit> JavaWalk::from_top(const Position& top,
                                                 const ThreadState* interrupted) {
  const Site* site = code_.at(glance_, top.pc - (interrupted != nullptr ? 0 : 1));
  if (site == nullptr) return std::nullopt;
  if (site->kind == Site::Kind::upcall) return leave_java(top, false);
  if (site->kind == Site::Kind::interpreter) {
    return interrupted != nullptr ? from_interpreter(*interrupted, top) : climb(top);
  }
  if (site->original_pc_offset && interrupted == nullptr) return climb(top);
  locations_.insert(locations_.end(), site->locations.begin(), site->locations.end());
  const uint64_t frame_bytes = site->frame_bytes;
  const bool is_stub = site->kind != Site::Kind::method;

  std::optional<Exit> exit;
  const auto consider = [&](bool applies, const Position& caller) {
    if (!exit && applies) exit = attempt(caller);
  };
  if (interrupted != nullptr) {
    // A whole frame is aligned to 16 bytes, which the return address alone is not.
    consider(top.sp % 16 != 0 || frame_bytes == 0, {word(top.sp), top.sp + 8, top.fp});
    consider(is_at_push_or_pop(top.pc), caller_above(top.sp + 8));
  }
  const uint64_t return_slot = top.sp + std::max<uint64_t>(frame_bytes, 8) - 8;
  consider(frame_bytes > 0, caller_above(return_slot));
  // Compiled code may leave an interpreted frame's pointer in place, and that is not the stub's.
  consider(is_stub && is_just_above(top.fp, top.sp) && interpreted_method(top) == nullptr,
           caller_above(top.fp + 8));
  if (interrupted != nullptr) {
    const auto& registers = interrupted->registers;
    consider(is_stub, {registers[kRax], registers[kR13], top.fp});
  }
  if (!exit) exit = search_stack(top, is_stub ? top.sp : return_slot);
  return exit;
}

std::optional<JavaWalk::Exit> JavaWalk::from_interpreter(const ThreadState& state,
                                                         const Position& top) {
  const uint64_t r13 = state.registers[kR13];
  const Method* method = interpreted_method(top);
  if (method != nullptr && method->has_bytecode_at(r13)) {
    const std::optional<Position> caller = leave_interpreted(top, r13);
    return caller ? climb(*caller) : std::nullopt;
  }

  // A method is being entered, and the time goes to its caller.
  std::optional<Exit> exit;
  if (is_just_above(r13, top.sp)) {
    exit = attempt({word(top.sp), r13, top.fp});
    if (!exit) exit = attempt({state.registers[kRax], r13, top.fp});
    if (!exit && top.fp == top.sp) exit = attempt({word(top.fp + 8), r13, word(top.fp)});
    if (!exit) exit = attempt({word(top.sp + 8), r13, word(top.sp)});
  }
  if (!exit && is_just_above(top.fp, top.sp) && top.fp - top.sp < kMethodSlot) {
    exit = attempt({word(top.fp + 8), word(top.fp - kCallersSpSlot), word(top.fp)});
  }
  // Or a call has just returned.
  if (!exit) exit = attempt(top);
  return exit ? exit : search_stack(top, top.sp);
}

std::optional<JavaWalk::Exit> JavaWalk::from_interruption(const ThreadState& state) {
  const Position top{state.program_counter, state.registers[kRsp], state.registers[kRbp]};
  return from_top(top, &state);
}

std::optional<JavaWalk::Exit> JavaWalk::from_call(Position caller) {
  return from_top(caller, nullptr);
}

}  // namespace flamekit::runtimes::jvm
