#include "cli/pushing/courier.h"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "base/error.h"
#include "cli/pushing/attempt.h"
#include "cli/pushing/patience.h"
#include "record/stopwatch.h"
#include "render/captions.h"

namespace flamekit::cli {
namespace {

using namespace std::chrono_literals;

// What the recording tells the courier, a byte at a time.
constexpr char kNewProfile = 'n';
constexpr char kRecordingEnded = 'e';
constexpr char kHurry = 'h';
constexpr char kStop = 's';

constexpr std::string_view kNothingLost = "nothing lost";

// The courier's side.
class Rounds {
 public:
  Rounds(const Server& server, const Spool& spool, File& bell, Console& console)
      : server_(server), spool_(spool), bell_(bell), console_(console) {}

  // False if a profile was lost.
  bool run() {
    while (!is_over()) {
      if (SteadyClock::now() < next_attempt()) {
        listen(std::chrono::ceil<std::chrono::milliseconds>(next_attempt() - SteadyClock::now()));
      } else if (const bool was_last = last_chance_.has_value(); !try_oldest()) {
        if (was_last) break;
        listen(1min);  // then another run may have left some
      }
    }
    trim();
    sum_up();
    return lost_ == 0;
  }

 private:
  SteadyClock::time_point next_attempt() const { return std::max(end_of_pause_, end_of_ban_); }

  bool is_stopped() const { return must_stop_ || (last_chance_ && last_chance_->has_passed()); }
  bool is_over() const {
    return is_stopped() || (last_chance_ && last_chance_->comes_before(next_attempt()));
  }

  // The pipe's end means that the recorder was killed.
  void listen(std::chrono::milliseconds time) {
    if (!is_readable_within(bell_, time)) return;
    std::array<char, 256> block{};
    const std::string_view news(block.data(), bell_.read(block));
    must_stop_ = must_stop_ || news.empty() || news.find(kStop) != std::string_view::npos;
    for (const char item : news) {
      if (item == kRecordingEnded) begin_last_chance();
      if (item == kHurry && last_chance_) last_chance_->hurry();
    }
    // A server that is well gets its profile first, however small the spool.
    if (is_sending_ || SteadyClock::now() < next_attempt()) trim();
  }

  void begin_last_chance() {
    last_chance_.emplace(server_.timeout);
    backoff_.reset();
    end_of_pause_ = {};
  }

  // False if none waits.
  bool try_oldest() {
    for (const SpooledProfile& profile : spool_.list()) {
      const std::optional<File> lock =
          profile.is_for_this_server ? Spool::claim(profile) : std::nullopt;
      if (!lock) continue;
      const Deadline deadline(server_.timeout);
      is_sending_ = true;
      const Attempt attempt = try_export(server_, profile.path, [&] {
        listen(0ms);
        return !deadline.has_passed() && !is_stopped();
      });
      is_sending_ = false;
      const bool is_settled = attempt.outcome == Attempt::Outcome::taken ||
                              attempt.outcome == Attempt::Outcome::refused;
      is_settled ? settle(profile, attempt) : put_off(attempt);
      return true;
    }
    return false;
  }

  void settle(const SpooledProfile& profile, const Attempt& attempt) {
    if (unlink(profile.path.c_str()) != 0 && errno != ENOENT)
      throw_system_error(profile.path.string(), "remove");
    backoff_.reset();
    is_failing_ = false;
    if (attempt.outcome == Attempt::Outcome::refused) {
      return drop(profile, fmt::format("{}: {}", server_.name, attempt.message()));
    }
    ++sent_;
    partly_rejected_ += attempt.is_partly_rejected ? 1 : 0;
    if (attempt.cause.empty()) {
      console_.note(fmt::format("pushed {} to {}", profile.description(), server_.name));
    } else {
      console_.warning(
          fmt::format("{}, {}: {}", server_.name, profile.description(), attempt.message()));
    }
  }

  void put_off(const Attempt& attempt) {
    end_of_pause_ = SteadyClock::now() + backoff_.next_pause({});
    end_of_ban_ = SteadyClock::now() + attempt.retry_after.value_or(0s);
    if (std::exchange(is_failing_, true)) return;
    console_.warning(fmt::format("{}: {}; meanwhile intervals wait in {}", server_.name,
                                 attempt.message(), spool_.folder().string()));
  }

  void trim() {
    for (const SpooledProfile& profile : spool_.trim()) {
      drop(profile, fmt::format("{}the spool is full at {}; --spool-size raises that",
                                profile.is_for_this_server ? "" : "it was for another server, and ",
                                describe_bytes(spool_.most_bytes())));
    }
  }

  void drop(const SpooledProfile& profile, std::string_view cause) {
    lost_ += profile.is_for_this_server ? 1 : 0;
    console_.warning(fmt::format("dropped {}: {}", profile.description(), cause));
  }

  void sum_up() {
    const auto waiting = static_cast<size_t>(
        std::ranges::count_if(spool_.list(), &SpooledProfile::is_for_this_server));
    std::string line =
        fmt::format("pushed {} to {}", describe_count(sent_, "intervals"), server_.name);
    if (partly_rejected_ > 0) line += fmt::format(", which rejected parts of {}", partly_rejected_);
    if (lost_ > 0) line += fmt::format(", and dropped {}", lost_);
    if (waiting > 0) {
      line += fmt::format("; {} left in {} for the next recording that pushes there with --every",
                          describe_count(waiting, "intervals"), spool_.folder().string());
    }
    if (lost_ > 0) return console_.error(line);
    waiting + partly_rejected_ > 0 ? console_.warning(line) : console_.note(line);
  }

  const Server& server_;
  const Spool& spool_;
  File& bell_;
  Console& console_;
  Backoff backoff_;
  SteadyClock::time_point end_of_pause_;  // our own
  SteadyClock::time_point end_of_ban_;    // the server's
  std::optional<Deadline> last_chance_;   // once the recording has ended
  bool must_stop_ = false;
  bool is_sending_ = false;
  bool is_failing_ = false;
  size_t sent_ = 0;
  size_t partly_rejected_ = 0;
  size_t lost_ = 0;
};

}  // namespace

// Signals that stop a recording reach its whole group, but the last interval comes after them.
Courier::Courier(const Server& server, Spool spool, Console& console)
    : spool_(std::move(spool)), console_(console), bell_(open_pipe("a process to push with")) {
  work_.emplace([&] {
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR2}) (void)std::signal(signal, SIG_IGN);
    bell_.write_end.close();
    try {
      return std::string(Rounds(server, spool_, bell_.read_end, console).run() ? kNothingLost : "");
    } catch (const Error& error) {
      console.error(error.what());
      throw;
    }
  });
  bell_.read_end.close();
}

Courier::~Courier() {
  if (work_) ring(kStop);
}

bool Courier::ring(char news) const { return write(bell_.write_end.descriptor(), &news, 1) == 1; }

void Courier::hand_over(std::string_view body) {
  spool_.add(body);
  if (ring(kNewProfile)) return;
  // A courier that has died is found out at the end. Until then the spool must still not grow.
  for (const SpooledProfile& profile : spool_.trim()) {
    console_.warning(fmt::format("dropped {}: the spool is full", profile.description()));
  }
}

bool Courier::finish() {
  Stopwatch::hear_signals();
  ring(kRecordingEnded);
  for (bool has_hurried = false; !work_->has_ended(); std::this_thread::sleep_for(10ms)) {
    if (Stopwatch::was_interrupted() && !std::exchange(has_hurried, true)) ring(kHurry);
  }
  const std::optional<std::string> answer = std::exchange(work_, std::nullopt)->wait();
  if (!answer) {
    console_.error("pushing stopped early; what was not sent is in " + spool_.folder().string());
  }
  return answer == kNothingLost;
}

}  // namespace flamekit::cli
