#include "formats/perf/perf_script/scheduler_waits.h"

#include <fmt/format.h>

#include "model/waits.h"

namespace flamekit::perf_script {
namespace {

// The last match, since a thread's name comes first and can hold anything.
std::optional<int64_t> number_named(std::string_view arguments, std::string_view label) {
  const size_t at = arguments.rfind(label);
  if (at == kNotFound) return std::nullopt;
  arguments.remove_prefix(at + label.size());
  return parse_integer<int64_t>(take_word(arguments));
}

}  // namespace

void SchedulerWaits::see(const Heading& heading, const Sample& sample) {
  if (heading.event == "sched:sched_switch") {
    // In a container, only the arguments have the kernel's own ids. A plugin of perf's rewords
    // them.
    const int64_t tid = number_named(heading.rest, " prev_pid=").value_or(heading.tid);
    sleeps_[tid] = {sample, heading.pid};
    last_waits_.erase(tid);
  } else if (heading.event == "sched:sched_stat_sleep" ||
             heading.event == "sched:sched_stat_blocked") {
    wake(heading, sample.stack);
  }
}

// `comm=worker 1 pid=4108 delay=100078421 [ns]`. The kernel repeats these, and a wait that began
// before the recording has no stack, so only the first after a switch counts.
void SchedulerWaits::wake(const Heading& heading, StackId waker_stack) {
  const std::optional<int64_t> tid = number_named(heading.rest, " pid=");
  const std::optional<int64_t> delay = number_named(heading.rest, " delay=");
  if (!tid || !delay || !heading.rest.ends_with("[ns]")) return;
  const auto sleep = sleeps_.find(*tid);
  if (sleep == sleeps_.end()) return;

  std::string_view name = trim_left(heading.rest.substr(0, heading.rest.rfind(" pid=")));
  take_prefix(name, "comm=");
  ProfileBuilder& profile = context_.profile;
  Sample sample = sleep->second.sample;
  sample.track = profile.thread({.name = name, .pid = sleep->second.pid, .tid = *tid});
  if (wakers_ != Wakers::none) sample.stack = with_waker(sample, heading, waker_stack);
  if (wakers_ == Wakers::chain) last_waits_[*tid] = {sample.stack, heading.time};
  profile.add(profile.table({profile.metric(kOffCpuMetric, units::kNanoseconds)}), sample,
              Weight(*delay));
  sleeps_.erase(sleep);
}

StackId SchedulerWaits::with_waker(const Sample& sleep, const Heading& waker, StackId waker_stack) {
  ProfileBuilder& profile = context_.profile;
  const StackTable& stacks = profile.profile().stacks;
  StackId stack = sleep.stack;
  for (StackId rest = waker_stack; rest != kEmptyStack; rest = stacks.parent(rest)) {
    stack = profile.stack(stack, stacks.frame(rest));
  }
  const std::string ids = waker.pid == kUnknownTaskId ? std::to_string(waker.tid)
                                                      : fmt::format("{}/{}", waker.pid, waker.tid);
  stack = profile.stack(
      stack, profile.frame({.name = waker.command, .module = ids, .kind = FrameKind::waker}));

  // A wait of the waker's that was over before this one began cannot have prolonged it.
  const auto earlier = last_waits_.find(waker.tid);
  if (earlier == last_waits_.end() || earlier->second.end < sleep.time) return stack;
  stack = profile.stack(stack, profile.frame({.name = "-"}));
  stacks.copy_frames(earlier->second.stack, frames_);
  context_.input.limits().check_depth(frames_.size());
  for (const FrameId frame : frames_) stack = profile.stack(stack, frame);
  return stack;
}

}  // namespace flamekit::perf_script
