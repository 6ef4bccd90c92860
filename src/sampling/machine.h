// What is known of the machine that a recording comes from.
#pragma once

#include <functional>
#include <string>

#include "base/hash.h"
#include "sampling/dates.h"
#include "symbols/unwind_rule.h"

namespace flamekit::sampling {

inline constexpr std::string_view kKernelPath = "[kernel.kallsyms]";

// How a process sees itself.
struct ProcessHome {
  std::string root;  // its `/`, if that is not ours
  int32_t pid = 0;
};

struct Machine {
  static Machine this_one();

  // `name` is as `uname -m` prints it.
  void set_architecture(std::string_view name);

  // Only then can files be taken for the ones that ran because of their paths.
  bool is_this_one() const;

  // Whether its processes are still running.
  bool is_live() const { return find_home != nullptr; }

  std::string build_id_of(std::string_view path) const;

  Architecture architecture = Architecture::other;
  std::string host_name;
  std::string kernel_release;
  HashMap<std::string, std::string> build_ids;  // by path, as perf found them at the end
  RecordingDates dates;

  // Set while the processes still run. Their files are then opened at once, before they can go.
  std::function<ProcessHome(int32_t pid)> find_home;
};

}  // namespace flamekit::sampling
