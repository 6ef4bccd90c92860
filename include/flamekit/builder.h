// Makes a profile from stacks.
#pragma once

#include "flamekit/rows.h"

#pragma GCC visibility push(default)

namespace flamekit::api {

struct Sample {
  std::vector<Frame> stack;  // root first
  int64_t weight = 1;
  std::string_view thread{};
  std::optional<int64_t> time{};  // in nanoseconds
};

// Makes a profile of one metric. Text is copied when it is added.
class Builder {
 public:
  explicit Builder(std::string_view metric = "samples", std::string_view unit = "samples");
  Builder(Builder&& other) noexcept;
  Builder& operator=(Builder&& other) noexcept;
  ~Builder();

  void add(const Sample& sample);

  // With this weight in place of the sample's own.
  void add_exact(const Sample& sample, Profile::Weight weight,
                 const std::vector<Profile::Label>& labels = {});

  // A row of another profile as a sample, with its frames, its thread, its time and its labels.
  void add_row(const Profile::Row& row, std::optional<Profile::Weight> weight = {});

  Profile finish() &&;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace flamekit::api

#pragma GCC visibility pop
