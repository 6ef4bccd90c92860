#include "record/linux/heap/heap_recording.h"

#include <fmt/format.h>
#include <poll.h>

#include <algorithm>
#include <list>
#include <set>

#include "record/keeping/live_samples.h"
#include "record/linux/clock.h"
#include "record/linux/heap/preloading.h"
#include "record/linux/heap/program.h"
#include "record/linux/threads.h"
#include "record/processes.h"
#include "record/subject.h"

namespace flamekit::heap {
namespace {

using namespace std::chrono_literals;

constexpr Reason kOutlived{Severity::warning, "heap-outlived",
                           "a process outlives the command, and is recorded only until then",
                           "keep it in the foreground, or have the command wait for it"};

class HeapRecording final : private LiveSamples::Sampler {
 public:
  explicit HeapRecording(RecordContext& context)
      : context_(context),
        session_(machine_, context.options.sampling(), context.profile, context.diagnostics),
        books_{session_, machine_.architecture, context.diagnostics,
               Ledger(session_.samples(), sampling::kHeapTable),
               Ledger(session_.samples(), sampling::kMappingTable)},
        reception_(context.request.heap == sampling::HeapMode::exact),
        subject_(context.request, preloading_.environment_with(reception_.settings())),
        samples_(context, session_, *this) {
    machine_.find_home = make_home_finder();
    allow_many_descriptors();
  }

  int record() {
    Stopwatch stopwatch(context_.request.duration);
    samples_.rehearse();
    subject_.start();
    stopwatch.restart();
    while (!stopwatch.is_over() && !subject_.has_ended()) {
      read(stopwatch.time_to_wait(20ms));
      do_chores(stopwatch);
    }
    // After Ctrl-C, what a program frees as it shuts down is no leak. But -d asks what is in use.
    std::optional<int> status;
    if (Stopwatch::was_interrupted()) status = subject_.finish([this] { read(0ms); });
    read(0ms);
    reception_.close();
    const Nanoseconds end = monotonic_time();
    for (Program& program : programs_) {
      if (subject_.has_ended() && is_running(program.pid()))
        context_.diagnostics.report(kOutlived, {}, name_of_thread(program.pid(), program.pid()));
      program.finish(end);
    }
    if (!status) status = subject_.finish();
    if (!has_met_any_) context_.diagnostics.report(kNothingPreloaded);
    samples_.finish();
    return *status;
  }

 private:
  // Whoever has ended before a message was written is known to have, by the time that is read. So
  // programs that ran one after another never add up to a peak.
  void read(std::chrono::milliseconds longest) {
    wait(std::min(longest, patience()));
    const Nanoseconds horizon = monotonic_time();
    while (std::optional<Arrival> arrival = reception_.take()) welcome(*std::move(arrival));
    last_bytes_ = 0;
    for (Program& program : programs_) last_bytes_ += program.look();
    wait(0ms);
    for (Program& program : programs_) {
      if (program.has_ended()) program.look();
    }
    while (read_earliest(horizon)) {
    }
  }

  // A full ring stops its program, and each of our wake-ups may take its core.
  std::chrono::milliseconds patience() const {
    constexpr uint64_t kBusyBytes = preload::Channel::kRingBytes / 16;
    if (last_bytes_ > kBusyBytes) return 0ms;
    return last_bytes_ > kBusyBytes / 8 ? 1ms : 4ms;
  }

  void wait(std::chrono::milliseconds longest) {
    watched_ = {{reception_.socket().descriptor(), POLLIN}};
    for (const Program& program : programs_)
      watched_.push_back({program.process().descriptor(), POLLIN});
    const Nanoseconds asked_at = monotonic_time();
    if (poll(watched_.data(), watched_.size(), static_cast<int>(longest.count())) < 0) return;
    auto answer = watched_.begin();
    for (Program& program : programs_) {
      if ((++answer)->revents != 0) program.note_end();
      if (!program.has_ended()) program.note_life(asked_at);
    }
  }

  void welcome(Arrival arrival) {
    has_met_any_ = true;
    const auto found =
        std::ranges::find(programs_.rbegin(), programs_.rend(), arrival.pid, &Program::pid);
    Program* before_exec = found != programs_.rend() ? &*found : nullptr;
    if (arrival.channel != nullptr) {
      const Program& program = programs_.emplace_back(books_, std::move(arrival));
      if (before_exec != nullptr) before_exec->note_exec(program);
      return;
    }
    if (before_exec != nullptr) before_exec->note_end();
    report_out_of_reach(arrival.pid,
                        "its limits leave no room for a buffer; raise ulimit -f, -n or -v");
  }

  // Reads the earliest messages or end. An end after `horizon` has to wait, since what came before
  // it may not have been seen. Returns false if nothing is left.
  bool read_earliest(Nanoseconds horizon) {
    auto first = programs_.end();
    std::array<Nanoseconds, 2> earliest{INT64_MAX, INT64_MAX};
    for (auto program = programs_.begin(); program != programs_.end(); ++program) {
      const std::optional<Nanoseconds> time = program->next_time();
      if (time && (first == programs_.end() || *time < earliest[0])) {
        first = program;
        earliest = {*time, earliest[0]};
      } else if (time) {
        earliest[1] = std::min(earliest[1], *time);
      }
    }
    if (first == programs_.end()) return false;
    if (first->has_messages()) {
      first->read_until(earliest[1]);
      return true;
    }
    if (earliest[0] > horizon) return false;
    first->finish(earliest[0]);
    programs_.erase(first);
    return true;
  }

  void do_chores(const Stopwatch& stopwatch) {
    const std::chrono::milliseconds now = stopwatch.elapsed();
    if (now >= next_survey_) {
      next_survey_ = std::min(2 * now, now + 2s);
      find_those_out_of_reach();
    }
    if (now < next_chores_) return;
    next_chores_ = now + 20ms;
    book(Booking::all);
    samples_.tend(stopwatch);
    context_.show_progress({now, books_.allocations});
  }

  void find_those_out_of_reach() {
    for (const pid_t pid : with_descendants(subject_.pids())) {
      if (const std::string obstacle = obstacle_in_process(pid); !obstacle.empty())
        report_out_of_reach(pid, obstacle);
    }
  }

  void report_out_of_reach(pid_t pid, std::string_view obstacle) {
    if (!out_of_reach_.insert(pid).second) return;
    const std::string name = name_of_thread(pid, pid);
    context_.diagnostics.report(
        kHeapOutOfReach, {},
        fmt::format("{}: {}", name.empty() ? std::to_string(pid) : name, obstacle));
  }

  sampling::EventNames event_names() override { return {}; }
  void collect() override {}

  void book(Booking /*booking*/) override {
    for (Ledger* ledger : ledgers()) ledger->book();
  }
  void close() override {
    for (Ledger* ledger : ledgers()) ledger->close();
  }
  void sketch() override {
    for (Ledger* ledger : ledgers()) ledger->sketch();
  }
  void start_interval() override {
    for (Ledger* ledger : ledgers()) ledger->start_interval();
  }
  void report(Diagnostics& diagnostics) override { books_.heap.report(diagnostics); }

  std::array<Ledger*, 2> ledgers() { return {&books_.heap, &books_.mappings}; }

  RecordContext& context_;
  sampling::Machine machine_ = sampling::Machine::this_one();
  sampling::Session session_;
  Books books_;
  Preloading preloading_;
  Reception reception_;
  Subject subject_;
  LiveSamples samples_;

  std::list<Program> programs_;
  std::vector<pollfd> watched_;
  std::set<pid_t> out_of_reach_;
  bool has_met_any_ = false;
  uint64_t last_bytes_ = 0;
  std::chrono::milliseconds next_chores_{};
  std::chrono::milliseconds next_survey_ = 4ms;
};

}  // namespace

int record(RecordContext& context) {
  refuse_unreachable(context.request.command.front());
  return HeapRecording(context).record();
}

}  // namespace flamekit::heap
