#include "record/linux/recording.h"

#include "base/text.h"
#include "record/keeping/live_samples.h"
#include "record/linux/clock.h"
#include "record/linux/family.h"
#include "record/linux/perf_events.h"
#include "record/linux/ptrace/proc_scout.h"
#include "record/linux/refusal.h"
#include "record/linux/threads.h"
#include "record/process_maps.h"
#include "record/processes.h"
#include "record/stopwatch.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

constexpr Reason kPtraceAskedFor{Severity::note, "ptrace",
                                 "sampled with ptrace, so the kernel's frames are missing",
                                 "--using perf has them"};
constexpr Reason kPtraceInstead{
    Severity::note, "ptrace-instead",
    "sampled with ptrace, and the kernel's frames are missing, as perf events were refused", ""};

constexpr Reason kSampledWaits{
    Severity::note, "sampled-waits",
    "waits were sampled with ptrace, so they have no wakers and no kernel "
    "stacks, and the count of short ones is too low",
    "perf events have all that, with sudo"};

class Recording final : private LiveSamples::Sampler {
 public:
  explicit Recording(RecordContext& context)
      : context_(context),
        request_(context.request),
        session_(machine_, context.options.sampling(), context.profile, context.diagnostics),
        parts_{request_, machine_, session_, context.diagnostics},
        runtimes_(parts_),
        subject_(request_, request_.command.empty() || request_.whole_machine
                               ? Environment::of_this_process()
                               : runtimes_.environment_for_command()),
        ledger_(request_, session_),
        stops_(parts_, runtimes_, ledger_),
        family_(parts_, runtimes_, ledger_, stops_),
        samples_(context, session_, *this) {
    for (const pid_t pid : request_.pids) asked_for_.push_back(arguments_of(pid));
    machine_.find_home = make_home_finder();
    session_.tasks().find_command_lines_with([this](pid_t pid) { return command_line_of(pid); });
    allow_many_descriptors();
  }

  void use_perf_events() {
    try {
      perf_.emplace(parts_, subject_, request_.whole_machine ? nullptr : &family_);
    } catch (const Refused& refused) {
      if (!can_use_ptrace(request_)) throw;
      if (refusal_to_trace(live_thread_of(subject_.pids().front())) != 0) throw;
      context_.diagnostics.report(kPtraceInstead, {}, refused.cause_and_cure());
      return say_what_waits_lack();
    }
    // The records of switches alone have no stacks.
    if (request_.off_cpu && !perf_->samples_switches() && can_use_ptrace(request_) &&
        refusal_to_trace(live_thread_of(subject_.pids().front())) == 0) {
      perf_.reset();
      context_.diagnostics = {};
      say_what_waits_lack();
    }
  }

  void use_ptrace() {
    if (!can_use_ptrace(request_)) {
      throw UsageError(
          "--using ptrace samples only the CPU time of a command or of -p; leave out "
          "-a and -e, or pass --using perf");
    }
    const pid_t pid = subject_.pids().front();
    if (refusal_to_trace(live_thread_of(pid)) != 0) {
      throw Error("the kernel refuses ptrace: " + explain_untraceable(Kernel::real(), pid));
    }
    context_.diagnostics.report(kPtraceAskedFor);
    say_what_waits_lack();
  }

  int record() {
    Stopwatch stopwatch(request_.duration);
    samples_.rehearse();
    start();
    stopwatch.restart();
    sample_until(stopwatch);
    const Nanoseconds end = stop();
    const int status = subject_.finish();
    runtimes_.finish();  // a JIT may write its names only as it exits
    write_profile(end);
    return status;
  }

 private:
  static bool can_use_ptrace(const RecordRequest& request) {
    const bool samples_time =
        request.events.empty() || request.events == std::vector<std::string>{"cpu-clock"};
    return samples_time && !request.whole_machine &&
           sampling::Machine::this_one().architecture != Architecture::other;
  }

  void say_what_waits_lack() {
    if (request_.off_cpu) context_.diagnostics.report(kSampledWaits);
  }

  // The user knows what they asked for, and its name is shorter.
  std::string command_line_of(pid_t pid) const {
    constexpr size_t kMostBytes = 1000;
    std::vector<std::string> words = arguments_of(pid);
    if (std::ranges::count(asked_for_, words) > 0) return "";
    std::erase(words, "");
    if (words.empty()) return "";
    words.front() = base_name(words.front());
    while (words.size() > 1 && join(words, " ").size() > kMostBytes)
      words.resize(words.size() * 3 / 4);
    return join(words, " ");
  }

  void start() {
    const bool is_attached = !subject_.is_command();
    const pid_t own_child = is_attached ? 0 : subject_.pids().front();
    if (!perf_) {
      stops_.start(scout_.emplace(subject_, session_, family_), own_child);
      family_.set_stops(Family::Stops::always);
      subject_.start();
      for (const pid_t pid : is_attached ? with_descendants(subject_.pids()) : subject_.pids()) {
        family_.add(pid, is_attached);
        scout_->meet(pid, is_attached);
      }
      return;
    }
    stops_.start(*perf_, own_child);
    if (!request_.whole_machine) {
      if (perf_->samples_time()) family_.set_stops(Family::Stops::as_needed);
      for (const pid_t pid : is_attached ? perf_->pids() : subject_.pids())
        family_.add(pid, is_attached);
    }
    perf_->describe_running_processes();
    subject_.start();
    if (request_.off_cpu) add_sleepers();
  }

  // A thread that hangs makes no records. Those that have made one since the start are known.
  void add_sleepers() {
    sampling::WallClock& clock = session_.wall_clock();
    for (const pid_t pid : perf_->pids()) {
      for (const pid_t tid : threads_of(pid)) {
        if (stops_.has_taken(pid, monotonic_time()) || clock.follows(tid)) continue;
        const std::optional<StackTaker::Sleep> sleep = stops_.find_sleep({pid, tid});
        perf_->collect();
        if (sleep)
          clock.add_sleeper(tid, {sleep->stack, session_.tasks().track_of({pid, tid})},
                            sleep->reason);
      }
    }
  }

  void sample_until(const Stopwatch& stopwatch) {
    for (auto next_chores = 0ms; !stopwatch.is_over();) {
      // A runtime is known by what its process maps, and a command line goes with its process.
      sample(stopwatch.time_to_wait(family_.is_changing() ? 2ms : 20ms));
      if (stopwatch.elapsed() >= next_chores) {
        next_chores = stopwatch.elapsed() + 20ms;
        do_chores(stopwatch);
      } else if (!subject_.is_command() && stops_.is_busy()) {
        continue;  // asking after other processes is too slow for every tick
      }
      if (subject_.has_ended()) return;
    }
  }

  void sample(std::chrono::milliseconds longest) {
    if (perf_ && !stops_.is_busy()) {
      perf_->wait(longest);
      perf_->collect();
    } else if (stops_.wait(longest)) {
      perf_ ? perf_->collect() : scout_->tend_orphans();
      stops_.tick();
    }
  }

  void do_chores(const Stopwatch& stopwatch) {
    if (!perf_) session_.maps().refresh_jit_dumps();
    family_.tend();
    runtimes_.tend();
    settle_waits();
    if (stopwatch.elapsed() >= next_settling_) {
      next_settling_ = std::min(2 * next_settling_, next_settling_ + 1s);
      settle();
    }
    // A thread that is held would have to wait for the disk.
    if (!stops_.holds_a_thread() || stopwatch.elapsed() > last_tending_ + 200ms) {
      last_tending_ = stopwatch.elapsed();
      samples_.tend(stopwatch);
    }
    const uint64_t samples = stops_.samples() + (perf_ ? perf_->feed().samples() : 0);
    context_.show_progress(
        {stopwatch.elapsed(), samples, perf_ ? perf_->feed().losses().samples() : 0});
  }

  void settle() {
    if (perf_ && (!perf_->samples_time() || request_.whole_machine)) return;
    if (const std::optional<double> pace = perf_ ? perf_->pace() : std::nullopt)
      ledger_.set_pace(*pace);
    ledger_.settle(subject_.cpu_nanoseconds(),
                   [this](pid_t pid) { return stops_.time_owed_by(pid); });
  }

  void settle_waits() {
    if (!perf_ || !request_.off_cpu) return;
    perf_->collect();
    session_.wall_clock().settle([](pid_t tid) {
      const auto [running, runnable, turns] = ThreadProbe({tid, tid}).schedule();
      return turns > 0 ? std::optional<sampling::WallClock::Account>({running, runnable})
                       : std::nullopt;
    });
  }

  Nanoseconds stop() {
    has_stopped_ = true;
    if (perf_) perf_->stop();
    const Nanoseconds end = monotonic_time();
    stops_.finish();
    settle_waits();
    settle();
    runtimes_.collect();
    return end;
  }

  void write_profile(Nanoseconds end) {
    choose_roots();
    perf_ ? perf_->feed().flush(end) : session_.maps().refresh_jit_dumps();
    samples_.finish();
  }

  void choose_roots() {
    if (family_.has_namesakes()) context_.profile.set_default_root(RootBy::process);
  }

  sampling::EventNames event_names() override {
    if (perf_) return perf_->feed().event_names();
    sampling::EventNames names;
    names.add("cpu-clock");
    return names;
  }

  void book(Booking booking) override {
    // What is booked before a wait ends has no waker.
    constexpr Nanoseconds kOverdue = 10'000'000'000;
    if (!request_.off_cpu) return;
    stops_.book_sleeps();
    if (!perf_) return;
    const Nanoseconds now = monotonic_time();
    perf_->collect();
    session_.wall_clock().book_waits(now, booking == Booking::all ? 0 : kOverdue);
    settle_waits();
  }

  void close() override {
    if (has_stopped_) session_.wall_clock().finish();
  }

  void sketch() override {
    choose_roots();
    sampling::WallClock(session_.wall_clock()).finish();
  }

  void collect() override {
    runtimes_.collect();
    choose_roots();
  }

  void report(Diagnostics& diagnostics) override {
    ledger_.report(diagnostics);
    if (perf_) perf_->feed().report(diagnostics);
  }

  RecordContext& context_;
  const RecordRequest& request_;
  std::vector<std::vector<std::string>> asked_for_{request_.command};  // as command lines
  sampling::Machine machine_ = sampling::Machine::this_one();
  sampling::Session session_;
  runtimes::RuntimeContext parts_;
  runtimes::Runtimes runtimes_;
  Subject subject_;
  CpuLedger ledger_;
  StopSampler stops_;
  Family family_;
  std::optional<PerfEvents> perf_;
  std::optional<ProcScout> scout_;
  LiveSamples samples_;
  bool has_stopped_ = false;
  std::chrono::milliseconds next_settling_ = 20ms;
  std::chrono::milliseconds last_tending_{};
};

}  // namespace

int record_with_perf_events(RecordContext& context) {
  Recording recording(context);
  recording.use_perf_events();
  return recording.record();
}

int record_with_ptrace(RecordContext& context) {
  Recording recording(context);
  recording.use_ptrace();
  return recording.record();
}

}  // namespace flamekit
