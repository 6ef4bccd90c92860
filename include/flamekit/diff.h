// What changed between two profiles and what is only noise, as `flamekit diff` has it.
#pragma once

#include "flamekit/weight.h"

#pragma GCC visibility push(default)

namespace flamekit::api {

struct Profile::DiffOptions {
  std::string metric{};    // empty: the one that the runs have in common
  bool normalize = false;  // compare shares of the total, not amounts
};

// Like a Profile, it never changes, is cheap to copy and is safe to share among threads.
class Profile::Diff {
 public:
  struct Change {
    // The means over each side's runs.
    Weight before;
    Weight after;

    bool is_noise = false;  // never, where noise cannot be judged
  };

  struct FunctionChange {
    std::string name;
    Change self;
    Change total;
    std::string verdict;  // "more", "less", "new", "gone", "noise" or "same"
  };

  std::string metric() const;
  std::string unit() const;
  std::vector<Message> messages() const;

  // It takes sample counts, or several runs a side.
  bool judges_noise() const;

  // With one run a side, a change in the machine's speed can explain much of what is not noise.
  bool may_be_drift(const Change& change) const;

  Change overall() const;

  // The test of `--fail-above`, where 0.05 is 5%. Noise is no growth.
  bool has_grown_by_more_than(double fraction) const;

  // Real changes come first, the largest at the top.
  std::vector<FunctionChange> functions() const;

  // `style` is "text", "markdown", "json" or "csv". 0 rows are all.
  std::string table(std::string_view style, size_t rows = 0) const;

  // The difference as a picture, a page or a profile. The options' metric is not used.
  std::vector<Message> write(const std::string& path, const WriteOptions& options = {}) const;
  Rendering render(std::string_view format, const WriteOptions& options = {}) const;

 private:
  friend class Profile;
  struct Content;

  explicit Diff(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

  std::shared_ptr<const Content> content_;
};

}  // namespace flamekit::api

#pragma GCC visibility pop
