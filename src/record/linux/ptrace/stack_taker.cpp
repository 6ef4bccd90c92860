#include "record/linux/ptrace/stack_taker.h"

#include <algorithm>
#include <utility>

#include "record/linux/clock.h"

namespace flamekit {

StackTaker::StackTaker(Architecture architecture, sampling::Session& session,
                       runtimes::Runtimes& runtimes, CatchUp catch_up)
    : architecture_(architecture),
      session_(session),
      runtimes_(runtimes),
      catch_up_(std::move(catch_up)),
      state_{.read_memory = [this](uint64_t address) { return memory_.page_from(address); }} {}

const sampling::WalkedStack& StackTaker::take(sampling::TaskIds task, const Registers& registers,
                                              Habits& habits,
                                              const std::function<void()>& release) {
  registers.fill(state_);
  const uint64_t thread_pointer = registers.thread_pointer();
  const bool is_copy_enough = plan_whole_copy(task.pid, habits);
  memory_.turn_to(task.tid, habits.pages);
  if (is_copy_enough) release();
  walk_with_fresh_maps(task.pid);
  complete({task, memory_, thread_pointer}, habits);
  if (!is_copy_enough) release();
  return stack_;
}

// A thread need not wait for the walk if all that this reads is a small stack with a known end.
bool StackTaker::plan_whole_copy(pid_t pid, Habits& habits) const {
  constexpr uint64_t kPage = ProcessMemory::kPageBytes;
  constexpr uint64_t kMostCopiedPages = 8;
  if (!habits.reads_only_stack || habits.pages.empty() || runtimes_.has_readers(pid)) return false;
  const uint64_t first = state_.registers[roles_of(architecture_).stack_pointer] / kPage * kPage;
  const uint64_t last = habits.pages.back();
  if (last - first >= kMostCopiedPages * kPage) return false;
  habits.pages.clear();
  for (uint64_t page = first; page <= last; page += kPage) habits.pages.push_back(page);
  return true;
}

const sampling::WalkedStack& StackTaker::take(sampling::TaskIds task, SleepingPlace place,
                                              Habits& habits) {
  constexpr uint64_t kUnknown = 1;  // nothing can be read there, and zero would mark a root
  memory_.turn_to(task.tid, habits.pages);
  state_.program_counter = place.program_counter;
  state_.registers.fill(kUnknown);
  state_.registers[roles_of(architecture_).stack_pointer] = place.stack_pointer;
  walk_with_fresh_maps(task.pid);
  if (stack_.end == UnwindEnd::lost) find_frame_pointer(task.pid);
  complete({task, memory_}, habits);
  return stack_;
}

StackTaker::Sleep StackTaker::take_sleeping(sampling::TaskIds task, const ThreadStatus& status,
                                            ThreadProbe& probe, Habits& habits) {
  sampling::RawSamples& samples = session_.samples();
  Sleep sleep;
  if (const std::optional<SleepingPlace> place = probe.sleeping_place()) {
    sleep.stack =
        samples.stack(session_.locate(take(task, *place, habits)), session_.tasks().track_of(task));
    if (!place->is_in_call && status.state != 'T' && status.state != 't')
      sleep.reason = WaitReason::page_fault;
  }
  if (const std::string_view function = probe.waiting_function(); !function.empty()) {
    sleep.stack = samples.stack(
        sleep.stack, session_.locate_named(sampling::kKernelPath, {function}, FrameKind::kernel));
  }
  return sleep;
}

void StackTaker::walk(pid_t pid) {
  session_.walk(pid, state_, static_cast<uint64_t>(monotonic_time()), stack_);
}

void StackTaker::walk_with_fresh_maps(pid_t pid) {
  walk(pid);
  const bool is_whole = stack_.end == UnwindEnd::root &&
                        session_.locations().is_mapped(stack_.frames.front().location);
  if (!is_whole && catch_up_(pid)) walk(pid);
}

// /proc does not give a sleeping thread's frame pointer. Where the walk needs that before any
// callee has saved it, it points to the nearest frame record from which the walk gets to the root.
void StackTaker::find_frame_pointer(pid_t pid) {
  constexpr uint64_t kLargestFrame = 256 * 1024;
  constexpr int kMostTries = 8;
  const sampling::WalkedFrame last = stack_.frames.back();
  uint64_t& frame_pointer = state_.registers[roles_of(architecture_).frame_pointer];
  uint64_t second_best = frame_pointer;
  bool has_second_best = false;
  int tries = 0;
  for (uint64_t record = last.stack_pointer; record < last.stack_pointer + kLargestFrame;
       record += sizeof(uint64_t)) {
    if (memory_.page_from(record).empty() || tries == kMostTries) break;
    if (!may_be_record_of(pid, record, last.address)) continue;
    frame_pointer = record;
    walk(pid);
    ++tries;
    if (stack_.end != UnwindEnd::root) continue;
    // A zero beside a pointer to a function looks like the record of a root, too.
    const UnwindRule* rule = session_.locations().unwind_rule(stack_.frames.back().location);
    if (rule != nullptr && !rule->return_address) return;
    if (!std::exchange(has_second_best, true)) second_best = record;
  }
  frame_pointer = second_best;
  walk(pid);
}

// A frame's locals may hold the records of calls that have long returned.
bool StackTaker::may_be_record_of(pid_t pid, uint64_t record, uint64_t code) {
  constexpr uint64_t kLargestFunction = 64 * 1024;
  const uint64_t return_address = memory_.word(record + sizeof(uint64_t));
  if (!session_.is_code(pid, return_address)) return false;
  if (architecture_ != Architecture::x86_64) return true;
  // Only a direct call says whom it called, and one to a PLT stub does not.
  constexpr uint8_t kDirectCall = 0xe8;
  if (memory_.read<uint8_t>(return_address - 5) != kDirectCall) return true;
  const int64_t distance = memory_.read<int32_t>(return_address - 4).value_or(0);
  const uint64_t callee = return_address + static_cast<uint64_t>(distance);
  const std::string start = memory_.bytes(callee, 6).value_or("");
  const bool is_stub = start.find("\xff\x25") != std::string::npos || start.ends_with("\xf2\xff");
  return is_stub || code - callee < kLargestFunction;
}

void StackTaker::complete(const runtimes::StillThread& thread, Habits& habits) {
  constexpr uint64_t kLargestStack = uint64_t{1} << 23;
  const uint64_t top = stack_.frames.front().stack_pointer;
  habits.extent = stack_.frames.back().stack_pointer - top;
  runtimes_.add_frames(thread, state_, stack_);
  if (stack_.frames.back().is_root) stack_.end = UnwindEnd::root;
  memory_.list_used_pages(habits.pages);
  const auto is_on_stack = [&](uint64_t page) {
    return page + ProcessMemory::kPageBytes - top < kLargestStack;
  };
  if (!std::ranges::all_of(habits.pages, is_on_stack)) habits.reads_only_stack = false;
}

}  // namespace flamekit
