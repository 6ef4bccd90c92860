// A map's stacks would be named only at the end, when the process may be gone, and a map holds only
// 4,096 keys. So each sample is printed at once, laid out as a map's entry.
//
// bpftrace throws away whatever it has not printed yet when it is interrupted or calls exit(). So
// it also prints, at each tick of a timer, how many samples it has taken, and it is interrupted
// only when those of the recording have all come.
#include <fmt/format.h>

#include <array>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "formats/probes/bpftrace/reader.h"
#include "io/line_reader.h"
#include "io/process.h"
#include "io/scratch_folder.h"
#include "record/drivers/driver.h"
#include "record/drivers/late_names.h"
#include "sampling/perf/losses.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

constexpr Reason kUnprinted{Severity::warning, "bpftrace-behind",
                            "bpftrace could not keep up, and lost samples",
                            "record at a lower frequency (-F), or with --using perf"};

// Empty if the system does not say.
std::string pid_namespace_of(std::string_view process) {
  std::error_code unknown;
  return std::filesystem::read_symlink(fmt::format("/proc/{}/ns/pid", process), unknown);
}

// `bpftrace v0.17.0`. Releases before 0.23 go by the host's ids, and those up to 0.24.1 take a
// thread's id for its process's.
bool has_host_ids_only(std::string_view version) {
  constexpr std::array kFirstSound{0, 24, 2};
  if (!take_prefix(version, "bpftrace v")) return false;
  version = version.substr(0, version.find_first_not_of("0123456789."));
  std::array<int, 3> release{};
  for (int& number : release) number = parse_integer<int>(take_until(version, '.')).value_or(0);
  return release < kFirstSound;
}

// It would sample nothing, or whichever process has that id on the host.
void refuse_foreign_ids(const std::string& bpftrace, std::optional<pid_t> pid) {
  constexpr std::string_view kHostNamespace = "pid:[4026531836]";
  const std::string ours = pid_namespace_of("self");
  if (ours.empty() || ours == kHostNamespace) return;
  const std::string version = Process({bpftrace, "--version"}).read_all();
  if (std::string_view lines = version; has_host_ids_only(version)) {
    throw Error(
        fmt::format("{} knows processes by other ids than they have in this pid namespace; pass "
                    "--using perf, record from outside the container, or install bpftrace 0.24.2 "
                    "or later",
                    take_line(lines)));
  }
  const std::string its = pid ? pid_namespace_of(std::to_string(*pid)) : "";
  if (!its.empty() && its != ours) {
    throw Error(
        "inside a pid namespace, bpftrace cannot see the processes of a nested one; pass --using "
        "perf, or record from the host");
  }
}

class BpftraceDriver final : public Driver {
 public:
  explicit BpftraceDriver(const DriverJob& job)
      : job_(job), samples_(create_private(job.folder / "samples")) {
    if (job.pid) names_.emplace(*job.pid);
  }

  // The first tick has it load the kernel's symbols, which takes long, before the command runs.
  CommandWords command() override {
    const std::string program = fmt::format(
        R"(profile:hz:{} /pid {}/ {{ @taken++; printf("@samples[%s, %s, %s, %d, %d]: 1\n", )"
        R"(kstack(perf), ustack(perf), comm, pid, tid); }} )"
        R"(interval:ms:20 {{ printf("tick %llu %llu %s\n", elapsed, @taken, ksym(0)); }})",
        job_.request.frequency, job_.pid ? fmt::format("== {}", *job_.pid) : "!= 0");
    CommandWords command = command_of("bpftrace", {"-q", "-B", "line", "-e", program});
    if (!command.empty()) refuse_foreign_ids(command.front(), job_.pid);
    return command;
  }

  Environment environment() const override {
    Environment settings = Environment::of_this_process();
    settings.set_unless_given("BPFTRACE_PERF_RB_PAGES", "1024");
    // Older releases read the symbols again for every frame, and fall far behind. With their cache,
    // they abort when the process ends. Newer ones ignore this setting.
    if (names_) settings.set_unless_given("BPFTRACE_NO_USER_SYMBOLS", "1");
    return settings;
  }

  bool is_sampling() override {
    follow();
    return position_ > 0;
  }

  void follow() override {
    if (!output_) output_ = File::open_for_reading(job_.standard_output);
    const std::string text = output_->read_at(position_, UINT64_MAX);
    const std::string_view lines = std::string_view(text).substr(0, text.rfind('\n') + 1);
    position_ += lines.size();
    read_lines(lines);
  }

  bool has_caught_up() override {
    // Each CPU has a buffer of its own, so the ticks may overtake some samples.
    constexpr int kIdleRounds = 10;
    if (!stop_) stop_ = Clock::now();
    const Clock::duration last_tick = tick_;
    const uint64_t printed = printed_;
    follow();
    if (!start_) return true;
    if (!taken_) return false;
    if (printed_ != printed) idle_rounds_ = 0;
    if (printed_ == printed && tick_ != last_tick) ++idle_rounds_;
    return is_complete() || idle_rounds_ >= kIdleRounds;
  }

  // It says so if it lacks a right that it turns out not to need.
  bool is_routine(std::string_view message) const override {
    return contains(message, "couldn't set RLIMIT_MEMLOCK");
  }

  Input open_result(Diagnostics& diagnostics) override {
    follow();
    read_lines(output_->read_at(position_, UINT64_MAX));
    if (taken_ > printed_) {
      diagnostics.report(kUnprinted, {},
                         sampling::describe_lost_samples(*taken_ - printed_, printed_));
    }
    samples_.close();
    return Input::open(names_ ? write_with_names(*names_) : samples_.name());
  }

 private:
  using Clock = std::chrono::steady_clock;

  // What follows was sampled after the recording was over.
  bool is_complete() const { return taken_ && printed_ >= *taken_; }

  void read_lines(std::string_view lines) {
    std::string kept;
    if (names_) names_->begin_round();
    while (!lines.empty()) {
      std::string_view line = take_line(lines);
      if (take_prefix(line, "tick ")) {
        read_tick(line);
      } else if (take_prefix(line, "@taken: ")) {  // as it exits
        if (!taken_) taken_ = parse_integer<uint64_t>(line);
      } else if (!is_complete()) {
        kept.append(names_ ? names_->located(line) : std::string(line)).push_back('\n');
        if (line.ends_with("]: 1")) ++printed_;
      }
    }
    samples_.write(kept);
  }

  // Returns the new file's path.
  std::string write_with_names(LateNames& names) const {
    File named = create_private(job_.folder / "named");
    Input input = Input::open(samples_.name());
    LineReader lines(input);
    std::string text;
    while (const std::optional<std::string_view> line = lines.next()) {
      text.append(names.named(*line)).push_back('\n');
      if (text.size() >= kDefaultBlockBytes) named.write(std::exchange(text, {}));
    }
    named.write(text);
    named.close();
    return named.name();
  }

  void read_tick(std::string_view fields) {
    const std::optional<uint64_t> elapsed = parse_integer<uint64_t>(take_word(fields));
    const std::optional<uint64_t> taken = parse_integer<uint64_t>(take_word(fields));
    if (!elapsed || !taken) return;
    tick_ = std::chrono::nanoseconds(*elapsed);
    // The tick that reached us soonest shows best when its clock started, to within a few rounds.
    start_ = std::min(start_.value_or(Clock::time_point::max()), Clock::now() - tick_);
    if (stop_ && !taken_ && *start_ + tick_ >= *stop_ + 20ms) taken_ = taken;
  }

  const DriverJob& job_;
  std::optional<LateNames> names_;  // if there is one process
  std::optional<File> output_;
  uint64_t position_ = 0;
  File samples_;  // its output, without the ticks
  std::optional<Clock::time_point> start_;
  std::optional<Clock::time_point> stop_;
  Clock::duration tick_{};
  std::optional<uint64_t> taken_;  // by the time that the recording was over
  uint64_t printed_ = 0;
  int idle_rounds_ = 0;
};

}  // namespace

constinit const DrivenProfiler kBpftrace{.name = "bpftrace",
                                         .cure = "install it, and run as root",
                                         .reader = bpftrace::kReader,
                                         .make_driver = make_driver<BpftraceDriver>,
                                         .prints_result = true,
                                         .stops_itself = false,
                                         .longest_start = 30s};

}  // namespace flamekit
