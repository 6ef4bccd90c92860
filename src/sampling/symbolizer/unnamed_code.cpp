#include "sampling/symbolizer/unnamed_code.h"

#include <algorithm>
#include <vector>

#include "base/module_kind.h"
#include "base/symbol_text.h"
#include "model/describe.h"

namespace flamekit::sampling {
namespace {

// In the order of `Unnamed`.
constexpr Reason kUnnamedReasons[] = {
    {Severity::note, "no-symbols", "frames have no names, as their binaries have no symbols",
     "install their debug packages, or build them without stripping"},
    {Severity::note, "binary-missing", "frames have no names, as their binaries are not here",
     "copy them into a folder and pass --symfs FOLDER, or pass --debuginfod"},
    {Severity::warning, "binary-changed",
     "frames have no names, as their binaries have changed since the recording",
     "record again, or pass --symfs FOLDER with the old binaries"},
    {Severity::note, "binary-unverified",
     "frames have no names, as nothing shows that the binaries here are the ones that ran",
     "if they are, pass --symfs /"},
    {Severity::note, "binaries-unsupported",
     "frames have no names, as flamekit reads binaries only on Linux",
     "convert the profile to .flame on the machine that recorded it"},
    {Severity::note, "no-jit-map", "frames have no names, as their JIT left no map of them",
     "run node with --perf-basic-prof, java 17 or later with -XX:+UnlockDiagnosticVMOptions "
     "-XX:+DumpPerfMapAtExit -XX:+PreserveFramePointer, python with -X perf, or .NET with "
     "DOTNET_PerfMapEnabled=1"},
    {Severity::note, "kernel-hidden", "frames have no names, as the kernel hides its symbols",
     "run as root, or pass --kallsyms FILE with a copy of /proc/kallsyms that root made"},
    {Severity::warning, "other-boot",
     "frames of kernel modules have no names, as the recording is from another boot",
     "pass --kallsyms FILE with a copy of that boot's /proc/kallsyms"},
    {Severity::warning, "other-kernel",
     "frames have no names, as the recording is from another kernel or boot",
     "pass --kallsyms FILE with a copy of its /proc/kallsyms"},
    {Severity::note, "unmapped-frames",
     "frames lie in no known module, which is how broken stacks and unannounced JIT code look",
     "build with -fno-omit-frame-pointer or record with DWARF stacks, and have a JIT write its "
     "map"},
};

Reason reason_for(Unnamed cause, Platform platform) {
  Reason reason = kUnnamedReasons[static_cast<size_t>(cause)];
  if (platform == Platform::other) return reason;
  reason.cure = {};
  if (cause == Unnamed::no_symbols) {
    reason.cure =
        platform == Platform::apple
            ? "record with their dSYM bundles at hand, or build them without stripping"
            : "add their PDB files to _NT_SYMBOL_PATH, load the symbols, and export again";
  } else if (cause == Unnamed::unmapped && platform == Platform::apple) {
    reason.cure = "build with -fno-omit-frame-pointer";
  }
  return reason;
}

struct FrameTraits {
  bool is_unnamed = false;
  bool may_start_thread = false;
};

FrameTraits traits_of(const Profile& profile, FrameId frame) {
  const std::string_view module = profile.module_of(frame);
  // Nobody can name the inside of the vDSO, and its own name says enough.
  const bool is_unnamed = module != kVdsoPath && lacks_symbol(profile, frame);
  const bool is_stray = is_unnamed && is_unknown_module(module);
  return {is_unnamed,
          is_stray || is_system_runtime(module) || profile.symbol_of(frame) == "_start"};
}

// The innermost frame without a name, for each stack. Those that only start the thread are left
// out: they are in every stack, and nobody misses their names.
LargeIdVector<StackId, FrameId> find_culprits(const Profile& profile,
                                              const IdVector<FrameId, FrameTraits>& traits) {
  constexpr auto kStillStarting = id_at<FrameId>(UINT32_MAX - 1);
  const StackTable& stacks = profile.stacks;
  LargeIdVector<StackId, FrameId> culprits(stacks.size(), kStillStarting);
  for (size_t index = 1; index < stacks.size(); ++index) {
    const auto stack = id_at<StackId>(index);
    const FrameId frame = stacks.frame(stack);
    const FrameId inherited = culprits[stacks.parent(stack)];
    if (inherited == kStillStarting && traits[frame].may_start_thread) continue;
    const FrameId outer = inherited == kStillStarting ? kNo<FrameId> : inherited;
    culprits[stack] = traits[frame].is_unnamed ? frame : outer;
  }
  for (const StackId stack : ids_of(stacks)) {
    if (culprits[stack] != kStillStarting) continue;
    const bool ends_unnamed = stack != kEmptyStack && traits[stacks.frame(stack)].is_unnamed;
    culprits[stack] = ends_unnamed ? stacks.frame(stack) : kNo<FrameId>;
  }
  return culprits;
}

Unnamed cause_in(const Profile& profile, FrameId frame, const UnnamedCauses& causes) {
  const std::string_view module = profile.module_of(frame);
  if (const auto known = causes.find(module); known != causes.end()) return known->second;
  // Only Linux hides its symbols, and has a file that gives them.
  const bool may_be_linux = is_unknown_module(module) || is_kernel_module(module);
  if (profile.frames[frame].kind == FrameKind::kernel && may_be_linux)
    return Unnamed::kernel_hidden;
  if (is_unknown_module(module)) return Unnamed::unmapped;
  const bool is_jit = profile.frames[frame].kind == FrameKind::jit || is_anonymous_memory(module);
  return is_jit ? Unnamed::no_jit_map : Unnamed::no_symbols;
}

}  // namespace

bool lacks_symbol(const Profile& profile, FrameId frame) {
  const FrameInfo info = describe(profile, frame);
  if (!info.name.empty() || info.symbol_kind == SymbolKind::label) {
    return is_placeholder_name(info.name, info.module);
  }
  return is_unknown_symbol(info.symbol) || is_placeholder_name(info.symbol, info.module);
}

bool explains_unnamed_code(const Diagnostics& diagnostics) {
  return std::ranges::any_of(kUnnamedReasons,
                             [&](const Reason& each) { return diagnostics.has(each); });
}

Unnamed cause_of(Absence absence) {
  switch (absence) {
    case Absence::changed: return Unnamed::binary_changed;
    case Absence::unverified: return Unnamed::binary_unverified;
    case Absence::unsupported: return Unnamed::binaries_unsupported;
    case Absence::missing: break;
  }
  return Unnamed::binary_missing;
}

void explain_unnamed_code(const Profile& profile, const UnnamedCauses& causes,
                          Diagnostics& diagnostics, Platform platform) {
  if (!profile.details.has(Detail::modules)) return;
  IdVector<FrameId, FrameTraits> traits;
  for (const FrameId frame : ids_of(profile.frames)) traits.add(traits_of(profile, frame));
  if (std::ranges::none_of(traits, &FrameTraits::is_unnamed)) return;

  const LargeIdVector<StackId, FrameId> culprits = find_culprits(profile, traits);
  IdVector<FrameId, Weight> as_leaf(profile.frames.size());
  IdVector<FrameId, Weight> as_caller(profile.frames.size());
  for (const SampleTable& table : profile.tables) {
    const LargeVector<Weight>* weights = table.column(profile.default_metric);
    for (size_t row = 0; weights != nullptr && row < table.size(); ++row) {
      const Weight weight = (*weights)[row].magnitude();
      const StackId stack = table.stacks[row];
      const FrameId culprit = culprits[stack];
      if (culprit == kNo<FrameId>) continue;
      (culprit == profile.stacks.frame(stack) ? as_leaf : as_caller)[culprit] += weight;
    }
  }

  std::vector<Extent> extents(std::size(kUnnamedReasons), Extent(profile));
  for (const FrameId frame : ids_of(profile.frames)) {
    if (as_leaf[frame].is_zero() && as_caller[frame].is_zero()) continue;
    const Unnamed cause = cause_in(profile, frame, causes);
    const std::string_view module = cause == Unnamed::unmapped ? "" : profile.module_of(frame);
    extents[static_cast<size_t>(cause)].add(module, as_leaf[frame]);
    extents[static_cast<size_t>(cause)].add_caller(module, as_caller[frame]);
  }
  for (size_t cause = 0; cause < extents.size(); ++cause) {
    diagnostics.report_extent(reason_for(static_cast<Unnamed>(cause), platform),
                              std::move(extents[cause]));
  }
}

}  // namespace flamekit::sampling
