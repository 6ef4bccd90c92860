// How much of a profile one kind of trouble affects, in which modules, and in which inputs.
//
// All of it is weighed in the profile's default metric, so that its shares are those that pictures
// and tables show.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/weight.h"

namespace flamekit {

struct Profile;

class Extent {
 public:
  // None of the profile, so far.
  explicit Extent(const Profile& profile);

  // `module` may be empty.
  void add(std::string_view module, Weight weight) { own_.add(module, weight); }

  // For samples that have the trouble only in a caller. These get no share: one caller without a
  // name can be in every stack, and yet hide nothing of what ran.
  void add_caller(std::string_view module, Weight weight) { callers_.add(module, weight); }

  bool is_empty() const { return own_.total.is_zero() && callers_.total.is_zero(); }

  // A little trouble is normal: programs start, and stubs have no names.
  bool is_notable() const;

  // Says where all of it lies, unless that is known.
  void attribute_to(std::string_view input);

  // Empty if it lies in several.
  std::string sole_input() const { return input_count_ == 1 ? inputs_.front().first : ""; }

  // Adds that of other inputs. Fails if they have another metric.
  bool try_add(const Extent& other);

  // Makes the shares those of a larger profile, if that has the same metric.
  void weigh_against(const Extent& none_of_merged);

  // As in "34% of 1.2 s of cpu-clock (libz.so.1 30%, app 4%)".
  std::string describe() const;

 private:
  using Part = std::pair<std::string, Weight>;

  struct Modules {
    void add(std::string_view module, Weight weight);
    void add(const Modules& other);

    std::map<std::string, Weight, std::less<>> weights;
    Weight total;
  };

  bool has_metric_of(const Extent& other) const;
  std::string list(const Modules& modules, bool with_shares) const;
  std::string list(const std::vector<Part>& heaviest, size_t count, bool with_shares) const;

  std::string metric_;
  std::string unit_;
  Weight whole_;
  Modules own_;
  Modules callers_;
  std::vector<Part> inputs_;  // only the heaviest few
  size_t input_count_ = 0;
};

}  // namespace flamekit
