// Runs two commands, one pair at a time: in turns, or at once on the same cores.
#pragma once

#include <array>
#include <functional>
#include <random>

#include "record/trials/runner.h"

namespace flamekit::cli {

// Before, and after.
template <class Value>
using BothSides = std::array<Value, 2>;

struct Side {
  std::string command;  // as the user spelled it, as is the next
  std::string preparation;
  trials::Contender contender;
};

class PairRunner {
 public:
  struct Rules {
    bool is_together = false;
    std::optional<std::chrono::milliseconds> longest_run;
    std::function<void()> while_waiting;
  };

  // Nothing if it was interrupted. Each result has its measure.
  using Pair = std::optional<BothSides<trials::TrialResult>>;

  // No other thread may be at work.
  PairRunner(const BothSides<Side>& sides, Rules rules);

  // Both throw Error if a command fails. A warm-up is always in turns, and is not recorded.
  Pair warm_up();
  Pair record(size_t cores);

 private:
  using Order = trials::Message::Kind;

  BothSides<size_t> next_turns();
  Pair run_in_turns(Order order);

  // These two return false if they were interrupted.
  bool prepare(size_t side);
  bool run_at_once(std::span<const size_t> sides, Order order,
                   std::span<const unsigned> cores = {});
  [[noreturn]] void fail(size_t side, Order order, int status) const;

  const BothSides<Side>& sides_;
  Rules rules_;
  BothSides<trials::Runner> runners_;
  BothSides<trials::TrialResult> results_;
  std::minstd_rand random_{std::random_device()()};
  std::optional<size_t> owed_first_turn_;
  bool has_run_alone_ = false;
};

}  // namespace flamekit::cli
