// Tells the spans that only repeat or frame the time of others from those that are work.
//
// A summary is known by its category, which every trace format carries. One whose writer gives it
// no telling category gets `kSummaryCategory` when it is read.
#pragma once

#include <string_view>

namespace flamekit {

inline constexpr std::string_view kSummaryCategory = "flamekit.summary";

// Bazel repeats the actions of the critical path on a row of their own.
inline bool is_summary_category(std::string_view category) {
  return category == "critical path component" || category.ends_with(kSummaryCategory);
}

// Anyone may use these names, so the arguments decide. `has_argument(name)` is rarely called.
template <class HasArgument>
bool needs_summary_category(std::string_view name, std::string_view category,
                            HasArgument has_argument) {
  // PyTorch's profiler, Kineto, marks the length of the recording and of each iteration.
  if (category == "Trace") return has_argument("Op count");
  // LLVM's time profiler, which clang and lld use, adds up the spans of each name.
  return name.starts_with("Total ") && has_argument("avg ms") && has_argument("count") &&
         !is_summary_category(category);
}

}  // namespace flamekit
