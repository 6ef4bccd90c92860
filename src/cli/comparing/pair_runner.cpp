#include "cli/comparing/pair_runner.h"

#include <fmt/format.h>

#include <csignal>
#include <cstring>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "io/system.h"
#include "record/stopwatch.h"

namespace flamekit::cli {
namespace {

using namespace std::chrono_literals;

// A shell reports its program's signal in the same way, so the status is all that there is.
std::string describe_status(int status) {
  constexpr int kFirstOfSignals = 128;
  const int signal = status - kFirstOfSignals;
  if (signal <= 0 || signal >= NSIG) return fmt::format("status {}", status);
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread asks
  return fmt::format("status {} ({})", status, strsignal(signal));
}

std::string last_line_of(std::string_view text) {
  constexpr size_t kMostColumns = 300;
  std::string_view last;
  while (!text.empty()) {
    if (const std::string_view line = trim(take_line(text)); !line.empty()) last = line;
  }
  return cut_to_width(printable(last), kMostColumns);
}

}  // namespace

PairRunner::PairRunner(const BothSides<Side>& sides, Rules rules)
    : sides_(sides),
      rules_(std::move(rules)),
      runners_{trials::Runner(sides[0].contender), trials::Runner(sides[1].contender)} {}

// Of every two pairs, each side goes first in one, and chance decides in which.
BothSides<size_t> PairRunner::next_turns() {
  const std::optional<size_t> owed = std::exchange(owed_first_turn_, std::nullopt);
  const size_t first = owed ? *owed : std::uniform_int_distribution<size_t>(0, 1)(random_);
  if (!owed) owed_first_turn_ = 1 - first;
  return {first, 1 - first};
}

PairRunner::Pair PairRunner::warm_up() {
  Pair pair = run_in_turns(Order::warm_up);
  owed_first_turn_.reset();
  has_run_alone_ = true;
  return pair;
}

PairRunner::Pair PairRunner::run_in_turns(Order order) {
  for (const size_t side : next_turns()) {
    if (!prepare(side) || !run_at_once({&side, 1}, order)) return std::nullopt;
  }
  return std::move(results_);
}

PairRunner::Pair PairRunner::record(size_t cores) {
  if (!rules_.is_together) return run_in_turns(Order::record);
  const BothSides<size_t> turns = next_turns();
  if (!prepare(turns[0]) || !prepare(turns[1])) return std::nullopt;
  // The first is where the scheduler has just found room for us.
  std::vector<unsigned> shared = allowed_cores();
  shared.resize(std::min(shared.size(), cores));
  if (!run_at_once(turns, Order::record, shared)) return std::nullopt;
  return std::move(results_);
}

bool PairRunner::prepare(size_t side) {
  return sides_[side].preparation.empty() || run_at_once({&side, 1}, Order::prepare);
}

bool PairRunner::run_at_once(std::span<const size_t> sides, Order order,
                             std::span<const unsigned> cores) {
  if (Stopwatch::was_interrupted()) return false;
  for (const size_t side : sides) runners_[side].set_up(order, cores);
  for (const size_t side : sides) runners_[side].start();
  const Stopwatch stopwatch(order == Order::prepare ? std::nullopt : rules_.longest_run);
  for (std::vector<size_t> running(sides.begin(), sides.end()); !running.empty();) {
    const size_t side = running.front();
    const bool is_done = runners_[side].is_done_within(50ms);
    // Ctrl-C reaches the commands too, and that is no failure of theirs.
    if (Stopwatch::was_interrupted()) return false;
    rules_.while_waiting();
    const trials::TrialResult& result = runners_[side].result();
    if (!result.measure && stopwatch.is_over()) {
      throw Error(fmt::format(
          "'{}' was stopped, as it had not ended after {}; raise --max-time", sides_[side].command,
          format_quantity(Weight(std::chrono::nanoseconds(*rules_.longest_run).count()),
                          units::kNanoseconds)));
    }
    if (!is_done) {
      std::swap(running.front(), running.back());
      continue;
    }
    if (!result.measure) return false;
    if (result.measure->status != 0) fail(side, order, result.measure->status);
    results_[side] = result;
    running.erase(running.begin());
  }
  return true;
}

void PairRunner::fail(size_t side, Order order, int status) const {
  const std::string said = last_line_of(runners_[side].last_words());
  std::string_view cure =
      sides_[side].contender.shows_output ? "" : "; --show-output shows all that it prints";
  if (order == Order::record && rules_.is_together && has_run_alone_) {
    cure = "; it ran well alone, so if the two share a file or a port, leave out --together";
  }
  const bool is_preparation = order == Order::prepare;
  throw Error(fmt::format("{}'{}' failed with {}{}{}{}", is_preparation ? "--prepare " : "",
                          is_preparation ? sides_[side].preparation : sides_[side].command,
                          describe_status(status), said.empty() ? "" : ": ", said, cure));
}

}  // namespace flamekit::cli
