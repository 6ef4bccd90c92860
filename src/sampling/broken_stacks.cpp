#include "sampling/broken_stacks.h"

#include <vector>

#include "base/module_kind.h"
#include "base/text.h"

namespace flamekit::sampling {
namespace {

constexpr Reason kNoStacks{Severity::note, "no-stacks", "the recording has no call stacks",
                           "record with perf record --call-graph dwarf, or with flamekit record"};
constexpr Reason kStacksCut{
    Severity::note, "stack-dump-too-small", "stacks stop early, as too little of them was copied",
    "record with flamekit record --stack-bytes 65528, or perf record --call-graph dwarf,65528"};
constexpr Reason kStacksTooDeep{
    Severity::note, "stack-too-deep", "stacks stop early, at the kernel's limit on their frames",
    "raise it with sudo sysctl kernel.perf_event_max_stack=1024, and record again"};
constexpr Reason kStacksNotCopied{Severity::note, "stack-not-copied",
                                  "stacks stop early, as they go on where perf events copy "
                                  "nothing, such as on a fiber's stack or past an unused page",
                                  "record with flamekit record --using ptrace"};
constexpr Reason kStacksEndless{Severity::note, "stack-over-limit",
                                "stacks stop early, after their innermost 16,384 frames", ""};
constexpr Reason kNoFramePointers{
    Severity::note, "no-frame-pointers", "stacks stop early, in code without frame pointers",
    "record with DWARF stacks, as flamekit record does, or build with -fno-omit-frame-pointer"};
constexpr Reason kNoUnwindRules{
    Severity::note, "no-unwind-information", "stacks stop early, in code that cannot be unwound",
    "have the binaries at hand, built with -fasynchronous-unwind-tables or with frame pointers"};
constexpr Reason kCannotUnwind{
    Severity::warning, "cannot-unwind",
    "stacks are missing, as flamekit unwinds only x86-64 and arm64 programs",
    "let perf unwind them: perf script -i FILE | flamekit"};

// In the order of `Breakage`, whose last two share one.
constexpr Reason kBreakageReasons[] = {kStacksCut,      kStacksTooDeep, kStacksNotCopied,
                                       kStacksEndless,  kCannotUnwind,  kNoUnwindRules,
                                       kNoFramePointers};

bool starts_threads(std::string_view symbol) {
  const std::string_view function = take_until(symbol, '@');  // a version may follow
  // Rust's std::sys, in its two manglings.
  if (function.starts_with("_ZN3std3sys") ||
      (function.starts_with("_R") && contains(function, "_3std3sys"))) {
    return true;
  }
  return function == "main" || function == "_start" || function == "clone" ||
         function == "clone3" ||
         starts_with_any(function, {"__clone", "__GI___clone", "__libc_start", "_dl_start",
                                    "execute_native_thread_routine", "gomp_thread_start",
                                    "libc_start_main", "runtime.", "start_thread", "std::sys::"});
}

// A chain rightly ends in the system's code that starts a thread, which has no frame pointers.
bool is_natural_end(const Profile& profile, FrameId frame, bool is_leaf) {
  return starts_threads(profile.symbol_of(frame)) ||
         (!is_leaf && is_system_runtime(profile.module_of(frame)) && lacks_symbol(profile, frame));
}

}  // namespace

BrokenStacks::BrokenStacks(Locations& locations)
    : locations_(locations),
      marks_(locations.add_image(std::make_unique<Image>("", FrameKind::user))),
      veil_(locations.veil({.hides_unnamed = true})) {}

void BrokenStacks::weigh(const StackTable& stacks, const SampleTable& table, size_t column,
                         Weights& weights) const {
  LargeIdVector<StackId, FrameId> marks(stacks.size(), kNo<FrameId>);
  for (size_t index = 1; index < stacks.size(); ++index) {
    const auto stack = id_at<StackId>(index);
    const FrameId location = stacks.frame(stack);
    marks[stack] = is_mark(location) ? location : marks[stacks.parent(stack)];
  }
  for (size_t row = 0; row < table.size(); ++row) {
    const FrameId mark = marks[table.stacks[row]];
    if (mark != kNo<FrameId>) weights[mark] += table.weights[column][row];
  }
}

void BrokenStacks::report(const Weights& weights, const FrameExpansions& frames,
                          const Profile& profile, Architecture architecture,
                          Diagnostics& diagnostics) const {
  if (has_samples_ && !has_stacks_) diagnostics.report(kNoStacks);
  const auto is_early = [&](Breakage breakage, FrameId last) {
    if (frames[last].empty()) return true;
    const FrameId frame = frames[last].front();
    if (breakage == Breakage::lost) return !starts_threads(profile.symbol_of(frame));
    if (is_natural_end(profile, frame, breakage == Breakage::chain_end_at_leaf)) return false;
    const UnwindRule* rule = locations_.unwind_rule(last);
    return rule != nullptr && rule->return_address && !keeps_frame_pointer(*rule, architecture);
  };

  std::vector<Extent> extents(std::size(kBreakageReasons), Extent(profile));
  for (const auto& [mark, weight] : weights) {
    const uint64_t place = locations_[mark].place;
    const auto breakage = static_cast<Breakage>(static_cast<uint8_t>(place));
    const auto last = id_at<FrameId>(place >> kBreakageBits);
    Extent& extent = extents[static_cast<size_t>(std::min(breakage, Breakage::chain_end))];
    if (last == kNo<FrameId>) {
      extent.add("", weight);
    } else if (is_early(breakage, last)) {
      extent.add(locations_.image_of(last).path(), weight);
    }
  }
  for (size_t i = 0; i < extents.size(); ++i) {
    // A few samples of a foreign program, in a recording of the whole machine, merit no warning.
    if (kBreakageReasons[i].severity != Severity::note && !extents[i].is_notable()) continue;
    diagnostics.report_extent(kBreakageReasons[i], std::move(extents[i]));
  }
}

}  // namespace flamekit::sampling
