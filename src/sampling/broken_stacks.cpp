#include "sampling/broken_stacks.h"

#include "base/module_kind.h"
#include "base/text.h"
#include "sampling/symbolizer/module_shares.h"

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

void BrokenStacks::report(Locations& locations, const FrameExpansions& frames,
                          const Profile& profile, Architecture architecture,
                          Diagnostics& diagnostics) const {
  if (samples_ > 0 && samples_with_stacks_ == 0) diagnostics.report(kNoStacks);
  const Weight whole(samples_);
  for (const auto& [reason, count] :
       {std::pair(kStacksCut, cut_), std::pair(kStacksTooDeep, too_deep_),
        std::pair(kStacksNotCopied, not_copied_), std::pair(kStacksEndless, endless_),
        std::pair(kCannotUnwind, unsupported_)}) {
    ModuleShares shares;
    shares.add("", Weight(count));
    shares.report(reason, whole, diagnostics);
  }

  ModuleShares without_rules;
  for (const auto& [last, count] : lost_) {
    if (starts_threads(profile.symbol_of(frames[last].front()))) continue;
    without_rules.add(locations.image_of(last).path(), Weight(count));
  }
  without_rules.report(kNoUnwindRules, whole, diagnostics);

  ModuleShares without_frame_pointers;
  for (const auto& [end, count] : chain_ends_) {
    const auto [last, is_leaf] = end;
    if (is_natural_end(profile, frames[last].front(), is_leaf)) continue;
    const UnwindRule* rule = locations.unwind_rule(last);
    if (rule == nullptr || !rule->return_address || keeps_frame_pointer(*rule, architecture))
      continue;
    without_frame_pointers.add(locations.image_of(last).path(), Weight(count));
  }
  without_frame_pointers.report(kNoFramePointers, whole, diagnostics);
}

}  // namespace flamekit::sampling
