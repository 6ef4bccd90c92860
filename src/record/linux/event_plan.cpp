#include "record/linux/event_plan.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>

#include "base/error.h"
#include "base/text.h"
#include "record/linux/refusal.h"
#include "record/linux/tracefs.h"
#include "sampling/machine.h"
#include "sampling/perf/event_names.h"

namespace flamekit {
namespace {

using sampling::EventCode;

constexpr Reason kNoCycles{Severity::note, "cpu-clock",
                           "sampled by the CPU clock, as this machine cannot sample cycles", ""};
constexpr Reason kUserOnly{
    Severity::note, "user-only", "sampled only user code, as this user may not sample the kernel",
    "to see the kernel too, run with sudo, or: sudo sysctl kernel.perf_event_paranoid=1"};
constexpr Reason kSlower{Severity::note, "frequency-limit", "sampled as often as the kernel allows",
                         "its limit is kernel.perf_event_max_sample_rate"};

// PERF_FORMAT_LOST, which older headers lack.
constexpr uint64_t kReadsLostCount = 1 << 4;

// All the general registers and the program counter; x86-64 refuses to give its segments.
uint64_t unwinding_registers() {
  switch (sampling::Machine::this_one().architecture) {
    case Architecture::x86_64: return 0xff01ff;
    case Architecture::arm64: return 0x1'ffff'ffff;
    case Architecture::other: break;
  }
  return 0;
}

std::string tracepoint_file(std::string_view name, std::string_view file) {
  return fmt::format("{}events/{}/{}", kTracefs, replace_all(name, ":", "/"), file);
}

// `field:pid_t pid;  offset:24;  size:4;`
std::optional<size_t> offset_of_pid(std::string_view format) {
  format.remove_prefix(std::min(format.find(" pid;"), format.size()));
  take_until(format, ':');
  return parse_integer<size_t>(take_until(format, ';'));
}

EventCode find_tracepoint(const Kernel& kernel, std::string_view name) {
  if (const auto id = kernel.read_number(tracepoint_file(name, "id")))
    return {sampling::kTracepointType, static_cast<uint64_t>(*id)};
  throw Error(
      fmt::format("cannot find the tracepoint {}; check its name, and run as root with "
                  "tracefs mounted: sudo mount -t tracefs none /sys/kernel/tracing",
                  name));
}

EventCode code_of(const Kernel& kernel, std::string_view name) {
  if (const std::optional<EventCode> code = sampling::find_event(name)) return *code;
  if (contains(name, ":")) return find_tracepoint(kernel, name);
  throw UsageError(fmt::format("no event is named '{}'; use a tracepoint, rHEX or one of: {}", name,
                               join(sampling::known_event_names(), ", ")));
}

// These happen only inside the kernel.
bool needs_kernel(const perf_event_attr& attributes) {
  return attributes.exclude_user != 0 || attributes.type == sampling::kTracepointType ||
         EventCode{attributes.type, attributes.config} == sampling::kContextSwitches;
}

class Planner {
 public:
  Planner(const RecordRequest& request, pid_t thread, const Kernel& kernel,
          Diagnostics& diagnostics)
      : request_(request), thread_(thread), kernel_(kernel), diagnostics_(diagnostics) {}

  std::vector<PlannedEvent> plan() {
    if (request_.events.empty()) add_default_event();
    for (const std::string& name : request_.events) add(describe(name));
    const bool samples_switches = std::ranges::any_of(events_, [](const PlannedEvent& event) {
      return EventCode{event.attributes.type, event.attributes.config} ==
             sampling::kContextSwitches;
    });
    if (request_.off_cpu && !samples_switches) {
      // Without this event, time off the CPU is still counted, but has no stacks.
      PlannedEvent switches = describe("context-switches");
      if (settle(switches) == 0) events_.push_back(switches);
    }
    if (request_.off_cpu && !add_wakeups()) diagnostics_.report(kNoWakers);
    return events_;
  }

 private:
  void add_default_event() {
    // Time on and off the CPU should be in one unit.
    if (request_.off_cpu) return add(describe("cpu-clock"));
    PlannedEvent cycles = describe("cycles");
    if (settle(cycles) == 0) return events_.push_back(cycles);
    add(describe("cpu-clock"));
    diagnostics_.report(kNoCycles);
  }

  bool add_wakeups() {
    constexpr std::string_view kWaking = "sched:sched_waking";
    const std::optional<size_t> offset =
        offset_of_pid(kernel_.read(tracepoint_file(kWaking, "format")));
    if (!offset) return false;
    PlannedEvent wakeups = describe(kWaking);
    wakeups.attributes.sample_type |= PERF_SAMPLE_RAW;
    wakeups.is_metric = false;
    wakeups.woken_offset = offset;
    if (settle(wakeups) != 0) return false;
    events_.push_back(wakeups);
    if (!is_in_container_of_pids()) return true;

    // Each thread then shows its outer id as it leaves the CPU.
    PlannedEvent ids = describe("sched:sched_switch");
    ids.name = "the ids of threads";
    ids.attributes.sample_type =
        PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW;
    ids.is_metric = false;
    if (settle(ids) == 0) events_.push_back(ids);
    return true;
  }

  // The kernel's first thread has this id, and no other namespace has kernel threads.
  bool is_in_container_of_pids() const { return kernel_.read("/proc/2/comm") != "kthreadd\n"; }

  void add(PlannedEvent event) {
    if (const int error = settle(event)) {
      throw_refusal(kernel_, {event.name, thread_, needs_kernel(event.attributes), error});
    }
    events_.push_back(std::move(event));
  }

  PlannedEvent describe(std::string_view name) {
    PlannedEvent event{std::string(name)};
    perf_event_attr& attributes = event.attributes;
    attributes.size = sizeof attributes;
    attributes.exclude_kernel = attributes.exclude_callchain_kernel = take_suffix(name, ":u");
    attributes.exclude_user = take_suffix(name, ":k");
    attributes.exclude_hv = true;
    const EventCode code = code_of(kernel_, name);
    attributes.type = code.type;
    attributes.config = code.config;
    // Each of these is worth a sample.
    const bool is_rare =
        code.type == sampling::kTracepointType || code == sampling::kContextSwitches;
    attributes.freq = !is_rare;
    attributes.sample_period = is_rare ? 1 : frequency();
    describe_samples(attributes);
    // These come by the ten thousand, and the kernel's walk through a program mostly ends in a
    // fault.
    if (is_rare && request_.off_cpu && (attributes.sample_type & PERF_SAMPLE_STACK_USER) != 0)
      attributes.exclude_callchain_user = true;
    if (events_.empty()) describe_tracking(attributes);
    return event;
  }

  uint64_t frequency() {
    const auto limit = kernel_.read_number("/proc/sys/kernel/perf_event_max_sample_rate");
    if (!limit || *limit >= request_.frequency) return request_.frequency;
    say_once(kSlower, fmt::format("{} Hz", *limit));
    return static_cast<uint64_t>(*limit);
  }

  void describe_samples(perf_event_attr& attributes) const {
    constexpr uint32_t kWakeUpBytes = 256 * 1024;
    attributes.sample_type = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID |
                             PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD | PERF_SAMPLE_CALLCHAIN;
    if (request_.stacks == StackMode::dwarf && unwinding_registers() != 0) {
      attributes.sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
      attributes.sample_regs_user = unwinding_registers();
      attributes.sample_stack_user = request_.stack_bytes / 8 * 8;
    }
    const auto most_frames = kernel_.read_number("/proc/sys/kernel/perf_event_max_stack");
    attributes.sample_max_stack =
        static_cast<uint16_t>(std::min<int64_t>(most_frames.value_or(0), 2048));
    attributes.read_format = PERF_FORMAT_TOTAL_TIME_RUNNING | kReadsLostCount;
    attributes.sample_id_all = true;
    attributes.use_clockid = true;  // the clock of JIT dumps
    attributes.clockid = CLOCK_MONOTONIC;
    attributes.inherit = thread_ != kEveryProcess;
    attributes.disabled = true;
    attributes.enable_on_exec = !request_.command.empty() && thread_ != kEveryProcess;
    attributes.watermark = true;
    // Zero is half of the buffer. Each wake-up of ours is one more switch for a busy machine.
    attributes.wakeup_watermark = request_.off_cpu ? 0 : kWakeUpBytes;
  }

  void describe_tracking(perf_event_attr& attributes) const {
    attributes.mmap = attributes.mmap2 = attributes.build_id = true;
    attributes.comm = attributes.comm_exec = attributes.task = true;
    attributes.context_switch = request_.off_cpu;
  }

  void say_once(const Reason& reason, std::string_view detail = {}) {
    diagnostics_.remove(reason);
    diagnostics_.report(reason, {}, detail);
  }

  // Gives up one wish after another. Returns 0 once the kernel agrees, or else its errno.
  int settle(PlannedEvent& event) {
    perf_event_attr& attributes = event.attributes;
    const bool wanted_kernel = attributes.exclude_kernel == 0;
    while (true) {
      const int result = open_on_cpu(kernel_, attributes, thread_, kernel_.online_cpus().front());
      if (result >= 0) {
        close(result);
        if (wanted_kernel && attributes.exclude_kernel != 0) say_once(kUserOnly);
        return 0;
      }
      const bool is_denied = result == -EACCES || result == -EPERM;
      if (result == -EINVAL && (attributes.read_format & kReadsLostCount) != 0) {
        attributes.read_format &= ~kReadsLostCount;  // before Linux 6.0
      } else if (result == -EINVAL && attributes.build_id != 0) {
        attributes.build_id = false;  // before Linux 5.12
      } else if (is_denied && attributes.exclude_kernel == 0 && !needs_kernel(attributes)) {
        attributes.exclude_kernel = attributes.exclude_callchain_kernel = true;
      } else {
        return -result;
      }
    }
  }

  const RecordRequest& request_;
  pid_t thread_;
  const Kernel& kernel_;
  Diagnostics& diagnostics_;
  std::vector<PlannedEvent> events_;
};

}  // namespace

// A quarter of a second of stacks at 999 Hz, or a twentieth of one of a busy CPU's switches and
// wake-ups.
size_t wanted_buffer_bytes(const RecordRequest& request) {
  return size_t{request.off_cpu ? 32U : 4U} << 20;
}

std::vector<PlannedEvent> plan_events(const RecordRequest& request, pid_t thread,
                                      const Kernel& kernel, Diagnostics& diagnostics) {
  return Planner(request, thread, kernel, diagnostics).plan();
}

int open_on_cpu(const Kernel& kernel, perf_event_attr attributes, pid_t thread, int cpu) {
  const int result = kernel.open_event(attributes, thread, cpu);
  if (result != -ENOENT || attributes.type != sampling::kHardwareType) return result;
  for (const std::string_view core : {"cpu_atom", "cpu_lowpower"}) {
    const auto type =
        kernel.read_number(fmt::format("/sys/bus/event_source/devices/{}/type", core));
    if (!type) continue;
    attributes.config = (attributes.config & UINT32_MAX) | static_cast<uint64_t>(*type) << 32;
    if (const int retried = kernel.open_event(attributes, thread, cpu); retried >= 0)
      return retried;
  }
  return result;
}

}  // namespace flamekit
