// A profile's stacks as a tree with one metric's weights, to be walked depth first.
//
// A walk keeps a running sum, so the total of any subtree is the difference between the sums at its
// two ends. No total is stored for a node, and a function that recurs is easily counted once.
#pragma once

#include "model/profile.h"

namespace flamekit {

struct Cost {
  Weight weight;
  Weight samples;  // real ones; zero if the profile does not count them

  Cost& operator+=(const Cost& other) {
    weight += other.weight;
    samples += other.samples;
    return *this;
  }
  Cost& operator-=(const Cost& other) {
    weight -= other.weight;
    samples -= other.samples;
    return *this;
  }
  bool is_zero() const { return weight.is_zero() && samples.is_zero(); }
};

// The metric that counts the real samples behind `metric`, if there is one.
std::optional<MetricId> sample_count_of(const Profile& profile, MetricId metric);

// The sum of the rows' magnitudes, of which shares are taken, as pprof does.
Weight magnitude_of(const Profile& profile, MetricId metric);

class WeighedStacks {
 public:
  // Whose self cost a wait is. Where callees or lines are listed, those show it already.
  enum class Waits : uint8_t { waiters, leaves };

  WeighedStacks(const Profile& profile, MetricId metric, Waits waits = Waits::waiters);

  const Cost& total() const { return total_; }
  const Cost& without_stack() const { return self_of(kEmptyStack); }

  // `enter(frame, sum, self)` and `leave(frame, sum)` get the sum of all self costs before them.
  // Stacks with no weight in or under them are left out.
  template <class Enter, class Leave>
  void walk(Enter enter, Leave leave) const {
    Cost sum;
    for (StackId node = links_[kEmptyStack].first_child; node != kEmptyStack;) {
      enter(stacks_.frame(node), sum, blamed_.empty() ? self_of(node) : blamed_[node]);
      if (links_[node].self != 0) sum += self_of(node);
      StackId next = links_[node].first_child;
      for (; next == kEmptyStack && node != kEmptyStack; node = stacks_.parent(node)) {
        leave(stacks_.frame(node), sum);
        next = links_[node].next_sibling;
      }
      node = next;
    }
  }

 private:
  struct Links {
    StackId first_child = kEmptyStack;
    StackId next_sibling = kEmptyStack;
    uint32_t self = 0;  // an index into `selves_`, whose first is zero
  };

  void blame_waiters(const Profile& profile);
  const Cost& self_of(StackId stack) const { return selves_[links_[stack].self]; }

  const StackTable& stacks_;
  LargeIdVector<StackId, Links> links_;
  LargeVector<Cost> selves_;
  LargeIdVector<StackId, Cost> blamed_;  // in place of those, if there are waits
  Cost total_;
};

// Adds up the totals of things that may be open several times on one path, such as a function that
// recurs: only the outermost counts.
class OutermostTotals {
 public:
  void enter(size_t key, const Cost& sum) {
    if (key >= entries_.size()) entries_.resize(key + 1);
    if (entries_[key].depth++ == 0) entries_[key].total -= sum;
  }
  void leave(size_t key, const Cost& sum) {
    if (--entries_[key].depth == 0) entries_[key].total += sum;
  }

  Cost operator[](size_t key) const { return key < entries_.size() ? entries_[key].total : Cost(); }

 private:
  struct Entry {
    Cost total;
    size_t depth = 0;
  };

  std::vector<Entry> entries_;
};

}  // namespace flamekit
