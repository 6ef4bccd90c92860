#include "record/trials/trial.h"

#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

#include "base/error.h"
#include "formats/own/flame/writer.h"
#include "io/system.h"
#include "record/stopwatch.h"
#include "record/subject.h"

namespace flamekit::trials {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A recorder looks for the command's end only now and then, which is too late to time it by.
class WallTimer {
 public:
  void watch(pid_t command) {
    // The thread inherits the mask. A signal that it took would not wake the recorder.
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier);
    std::thread([command, end = end_] {
      if (await_exit(command)) *end = Clock::now();
    }).detach();
    pthread_sigmask(SIG_SETMASK, &earlier, nullptr);
  }

  void start() { start_ = Clock::now(); }

  Nanoseconds stop() const {
    return std::chrono::nanoseconds(std::min(end_->load(), Clock::now()) - start_).count();
  }

 private:
  Clock::time_point start_;
  std::shared_ptr<std::atomic<Clock::time_point>> end_ =
      std::make_shared<std::atomic<Clock::time_point>>(Clock::time_point::max());
};

// Until it has to stop the command, the recorder keeps off its cores, if there are others.
void share_out_cores(pid_t command, std::span<const unsigned> cores) {
  if (cores.empty()) return;
  if (!pin_to_cores(command, cores)) throw_system_error("the command", "be pinned to its cores");
  std::vector<unsigned> others = allowed_cores();
  std::erase_if(others, [&](unsigned core) { return std::ranges::count(cores, core) > 0; });
  if (!others.empty()) pin_to_cores(0, others);
}

// Returns true if some still run.
bool bury_children() {
  while (true) {
    const pid_t buried = waitpid(-1, nullptr, WNOHANG);
    if (buried <= 0) return buried == 0;
  }
}

class Trial final : private Referee, private Keeper {
 public:
  Trial(const Contender& contender, std::vector<unsigned> cores, Channel& channel)
      : contender_(contender), cores_(std::move(cores)), channel_(channel) {}

  void run(const std::vector<std::string>& command) {
    Subject subject({.command = command, .referee = this});
    subject.start();
    while (!subject.has_ended() && !Stopwatch::was_interrupted()) std::this_thread::sleep_for(1ms);
    subject.finish();
    if (measure_) send_measure(*measure_);
  }

  // Returns the profile as a `.flame` file, unless the command failed or was stopped.
  std::string record() {
    RecordRequest request = contender_.request;
    request.referee = this;
    ProfileBuilder profile(Needs::everything());
    Diagnostics diagnostics;
    RecordContext context{request, contender_.options,          profile, diagnostics,
                          *this,   [](const RecordProgress&) {}};
    adopt_orphans(contender_.recorder->is_sampler());
    contender_.recorder->record(context);
    return std::move(recorded_);
  }

 private:
  void give_start(pid_t command) override {
    share_out_cores(command, cores_);
    timer_.watch(command);
    const pid_t own[] = {getpid()};
    channel_.send(Message::of<pid_t>(Message::Kind::ready, own));
    if (!channel_.receive()) throw ClosedPipe();
    timer_.start();
  }

  // From another core, each stop costs the command an interrupt and its turn. That adds more time,
  // and far more noise, than sharing its cores does.
  unsigned prepare_for_stops() override {
    if (cores_.empty()) return 1;
    pin_to_cores(0, cores_);
    return 2;
  }

  void note_end(int status, const CommandUsage& usage) override {
    if (!Stopwatch::was_interrupted()) measure_ = {status, usage, timer_.stop()};
  }

  void send_measure(const Measure& measure) {
    channel_.send(Message::of<Measure>(Message::Kind::measure, {&measure, 1}));
  }

  // An interval or a snapshot is never asked for, and a single run is not worth a journal.
  void rehearse(const std::vector<Metric>& /*metrics*/) override {}
  std::string folder() const override { return temporary_folder(); }
  void note_down(const Profile& /*draft*/, const Diagnostics& /*diagnostics*/) override {}
  bool is_busy() override { return true; }
  void start_snapshot(const RecordedSamples& /*recording*/) override {}
  bool start_interval(const RecordedSamples& /*recording*/) override { return false; }

  void write_last(const RecordedSamples& recording) override {
    if (!measure_) return;
    pin_to_cores(0, all_cores_);  // or the two recorders would queue to look up their names
    // Work that the command did not wait for is work too. A driver's profiler would count as such.
    if (contender_.recorder->is_sampler()) {
      measure_->has_left_processes = bury_children();
      rusage children{};
      getrusage(RUSAGE_CHILDREN, &children);
      measure_->usage = usage_in(children);
    }
    send_measure(*measure_);
    if (measure_->status != 0) return;
    const RecordedProfile recorded = recording(contender_.needs, RowPlace::in_memory);
    recorded_ =
        flame::to_bytes(recorded.profile, recorded.profile.default_metric, recorded.diagnostics);
  }

  const Contender& contender_;
  std::vector<unsigned> cores_;
  std::vector<unsigned> all_cores_ = allowed_cores();
  Channel& channel_;
  WallTimer timer_;
  std::optional<Measure> measure_;
  std::string recorded_;
};

Message answer_to(const Contender& contender, const Message& order, Channel& channel) {
  try {
    Trial trial(contender, order.values<unsigned>(), channel);
    if (order.kind == Message::Kind::record) return {Message::Kind::done, trial.record()};
    trial.run(order.kind == Message::Kind::prepare ? contender.preparation
                                                   : contender.request.command);
    return {Message::Kind::done};
  } catch (const UsageError& error) {
    return {Message::Kind::usage_error, error.what()};
  } catch (const std::exception& error) {
    return {Message::Kind::error, error.what()};
  }
}

}  // namespace

void run_trial(const Contender& contender, const Message& order, Channel& channel) {
  channel.send(answer_to(contender, order, channel));
}

}  // namespace flamekit::trials
