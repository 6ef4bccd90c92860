#include "pipeline/naming/name_frames.h"

#include <algorithm>
#include <utility>

#include "base/module_kind.h"
#include "base/text.h"
#include "model/expand_frames.h"
#include "model/merge.h"
#include "model/repeated_frames.h"
#include "names/dotnet.h"
#include "names/dtrace.h"
#include "names/jvm.h"
#include "names/ocaml.h"
#include "names/shorten.h"
#include "names/swift.h"
#include "pipeline/naming/mono_namer.h"
#include "pipeline/naming/script_places.h"
#include "pipeline/naming/swift_names.h"

namespace flamekit {
namespace {

bool awaits_name(const FrameInfo& frame) {
  return frame.symbol_kind == SymbolKind::system_name ||
         (frame.symbol_kind != SymbolKind::label && frame.name.empty());
}

std::string_view symbol_or_name(const FrameInfo& frame) {
  return frame.symbol.empty() ? frame.name : frame.symbol;
}

class Namer {
 public:
  explicit Namer(const NameOptions& options)
      : options_(options), style_(options.style.value_or(NameStyle::tidy)), mono_(style_) {}

  // A thread's row is no symbol, and an empty label is no missing one.
  bool restyles(const FrameInfo& frame) const {
    return awaits_name(frame) ||
           (options_.style && frame.kind != FrameKind::group && !frame.name.empty());
  }

  std::string name(const FrameInfo& frame) {
    if (!restyles(frame)) {
      const bool may_be_mono = options_.expects_mono && frame.kind != FrameKind::group;
      return (may_be_mono ? mono_name(frame, symbol_or_name(frame)) : std::nullopt)
          .value_or(std::string(frame.name));
    }
    if (style_ == NameStyle::raw) {
      return std::string(frame.verbatim.empty() ? symbol_or_name(frame) : frame.verbatim);
    }
    const bool starts_from_name =
        frame.symbol_kind == SymbolKind::system_name && style_ != NameStyle::full;
    const std::string_view symbol = starts_from_name ? frame.name : symbol_or_name(frame);
    if (frame.symbol_kind == SymbolKind::jvm) return styled_jvm_name(symbol, style_);
    if (frame.symbol_kind == SymbolKind::ocaml) {
      const std::string dotted = dotted_ocaml_name(symbol);
      return style_ == NameStyle::compact ? compact_name(dotted) : dotted;
    }
    if (auto method = compiled_method_name(frame, symbol)) return *std::move(method);
    if (auto method = mono_name(frame, symbol)) return *std::move(method);
    if (frame.symbol_kind == SymbolKind::dtrace)
      return styled_dtrace_name(symbol, frame.module, style_);
    std::string styled = styled_name(symbol, frame.module, style_);
    // A name that is tidy already could lose more, as OCaml's `const_32` would its number.
    const bool was_tidy = starts_from_name && styled != frame.name &&
                          styled_name(frame.symbol, frame.module, style_) == frame.name;
    return was_tidy ? std::string(frame.name) : styled;
  }

 private:
  std::optional<std::string> compiled_method_name(const FrameInfo& frame,
                                                  std::string_view symbol) const {
    if (frame.kind != FrameKind::jit) return std::nullopt;
    std::optional<std::string> name = styled_dotnet_name(symbol, style_);
    return name ? name : styled_mono_jit_name(symbol, style_);
  }

  std::optional<std::string> mono_name(const FrameInfo& frame, std::string_view symbol) {
    return mono_.name(symbol, frame.module,
                      options_.expects_mono || frame.symbol_kind == SymbolKind::mono);
  }

  const NameOptions& options_;
  NameStyle style_;
  MonoNamer mono_;
};

// A JVM's agent gives `outer->inlined` as one symbol, which is a frame for each method.
void split_compiled_methods(Profile& profile, const Namer& namer, Needs needs) {
  const auto methods_in = [&](const FrameInfo& frame) {
    const bool may_be_joined =
        contains(frame.symbol, "->") && is_jit_module(frame.module) && namer.restyles(frame);
    return may_be_joined ? split_inlined_methods(frame.symbol) : std::vector<std::string_view>();
  };
  bool has_any = false;
  for (const FrameId id : ids_of(profile.frames)) {
    has_any = has_any || (profile.frames[id].kind == FrameKind::jit &&
                          methods_in(describe(profile, id)).size() > 1);
  }
  if (!has_any) return;

  profile = expand_frames(profile, needs, [&](FrameId id, ProfileBuilder& target) {
    FrameInfo frame = describe(profile, id);
    const std::vector<std::string_view> methods = methods_in(frame);
    if (methods.size() <= 1) return std::vector{target.frame(frame)};
    std::vector<FrameId> frames;
    frame.name = frame.verbatim = {};
    for (const std::string_view method : methods) {
      frame.symbol = method;
      frames.push_back(target.symbol_frame(frame));
      frame.inlined = true;
    }
    return frames;
  });
}

// The names of a profile's frames. Those of one function share a name, unless names are raw.
struct FrameNames {
  std::vector<std::string> distinct;
  IdVector<FrameId, uint32_t> of_frame;  // in `distinct`
};

FrameNames make_names(const Profile& profile, Namer& namer, bool is_raw) {
  FrameNames names;
  HashMap<std::tuple<FunctionId, StringId, bool>, uint32_t> known;
  for (const FrameId id : ids_of(profile.frames)) {
    const Frame& frame = profile.frames[id];
    const auto [entry, is_new] = known.try_emplace(
        {frame.function, is_raw ? frame.verbatim : StringId{}, frame.kind == FrameKind::group},
        static_cast<uint32_t>(names.distinct.size()));
    if (is_new) names.distinct.push_back(namer.name(describe(profile, id)));
    names.of_frame.add(entry->second);
  }
  return names;
}

Function renamed(Profile& profile, Function function, std::string_view name, Needs needs) {
  const std::string_view symbol = function.symbol != StringId{} ? profile.symbols[function.symbol]
                                                                : profile.strings[function.name];
  function.name = profile.strings.intern(name);
  function.symbol = needs.symbols && symbol != name ? profile.symbols.intern(symbol) : StringId{};
  if (function.symbol_kind == SymbolKind::system_name) function.symbol_kind = SymbolKind::native;
  if (!needs.symbols) function.symbol_kind = SymbolKind::label;
  return function;
}

// Frames keep their ids, so no stack changes. Returns false if some have become alike.
bool apply_names(Profile& profile, const FrameNames& names, Needs needs) {
  const auto functions = std::exchange(profile.functions, {});
  std::vector<FunctionId> by_name(names.distinct.size(), kNo<FunctionId>);
  return profile.frames.edit_all([&](FrameId id, Frame& frame) {
    const uint32_t name = names.of_frame[id];
    if (by_name[name] == kNo<FunctionId>) {
      by_name[name] = profile.functions.intern(
          renamed(profile, functions[frame.function], names.distinct[name], needs));
    }
    frame.function = by_name[name];
    if (!needs.verbatim) frame.verbatim = {};
  });
}

// As in folded stacks and traces, which are then spared this step.
bool has_only_labels(const Profile& profile) {
  return std::ranges::all_of(profile.functions, [&](const Function& function) {
    std::string_view name = profile.strings[function.name];
    take_module(name);
    return function.symbol_kind == SymbolKind::label && function.symbol == StringId{} &&
           !is_mangled_swift(name);
  });
}

}  // namespace

Needs NameOptions::reading_needs(Needs needs) const {
  needs.symbols = true;
  needs.verbatim = needs.verbatim || style == NameStyle::raw;
  return needs;
}

void name_frames(Profile& profile, const NameOptions& options, Needs needs,
                 Diagnostics& diagnostics) {
  const bool is_raw = options.style == NameStyle::raw;
  const bool keeps_places = options.style ? is_raw : needs.places_in_names;
  if (!keeps_places && has_places_in_names(profile)) {
    profile = with_places_split(profile, options.reading_needs(needs));
  }
  if (!options.style && !options.expects_mono && has_only_labels(profile)) return;
  Namer namer(options);
  if (!is_raw) split_compiled_methods(profile, namer, options.reading_needs(needs));

  FrameNames names = make_names(profile, namer, is_raw);
  if (!is_raw && options.demangles_swift) {
    demangle_swift(names.distinct, options.style.value_or(NameStyle::tidy), diagnostics);
  }
  if (apply_names(profile, names, needs)) return;
  if (needs.timeline || needs.tells_frames_apart()) {
    profile = copy_profile(profile, needs);  // such outputs list every frame, with weight or not
  } else {
    vacate_repeated_frames(profile);
  }
}

}  // namespace flamekit
