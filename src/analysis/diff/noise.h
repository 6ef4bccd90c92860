// Judges whether a cost that was measured in some runs before and some after has changed.
#pragma once

#include <optional>

#include "analysis/diff/pairs.h"
#include "analysis/diff/statistics.h"
#include "analysis/weighed_stacks.h"

namespace flamekit {

enum class NoiseBasis : uint8_t {
  none,    // one run a side, without counts of samples
  counts,  // one run a side
  runs,    // the spread between runs, and counts too if there are any
  pairs,   // the spread of the change within pairs
};

struct RunScale {
  Cost whole;         // before any filter
  double factor = 1;  // what the run's weights are multiplied by, to compare them
  bool is_after = false;
};

// The runs before come first, and each is a pair with the run after that has the same place.
struct Pairing {
  Stopping stopping = Stopping::planned;
  bool has_exact_wholes = false;  // the kernel has counted them, and only their parts are sampled
};

class NoiseModel {
 public:
  // With `by_share`, only a change in the share of the whole counts.
  NoiseModel(std::vector<RunScale> runs, bool has_counts, bool by_share,
             std::optional<Pairing> pairing);

  NoiseBasis basis() const;

  const std::optional<Pairing>& pairing() const { return pairing_; }

  // It is of no pairs, unless the runs are.
  const PairTest& pair_test() const { return pair_test_; }
  PairedCosts paired(std::span<const Cost> costs) const;

  // Shows the model one function's costs, one for each run. A few runs say little about the spread
  // of one function, but much about that of all.
  void learn_spread(std::span<const Cost> costs);

  Hypothesis test(std::span<const Cost> costs) const;

  // The spread that sampling alone gives the difference of two mean weights.
  double sampling_deviation(double before, double after) const;

  // The variance that the machine's drift gives that difference, for each squared unit of cost.
  double drift_variance() const;

  bool has_counts() const { return has_counts_; }

 private:
  struct Side {
    double runs = 0;
    double samples = 0;
    double weight = 0;  // scaled

    double weight_per_sample() const { return samples > 0 ? weight / samples : 0; }
  };
  // Of one function's cost over the runs.
  struct Spread {
    double mean = 0;               // of the two sides' means
    double difference = 0;         // between those
    double variance = 0;           // of a run around its side's mean
    double sampling_variance = 0;  // the part of that which counting samples explains
  };

  double p_by_counts(double before, double after) const;
  double least_p_by_counts(double samples) const;
  Spread spread_of(std::span<const Cost> costs) const;
  double usual_drift_variance(double cost) const;
  double p_of_means(const Spread& spread, double least_variance, double degrees) const;
  double p_by_runs(std::span<const Cost> costs) const;

  std::vector<RunScale> runs_;
  bool has_counts_;
  bool by_share_;
  std::optional<Pairing> pairing_;
  PairTest pair_test_;
  Side before_;
  Side after_;

  // The two sums of a weighted mean: see `learn_spread`.
  double weighted_drift_ = 0;
  double drift_weights_ = 0;
};

}  // namespace flamekit
