#include "sampling/session.h"

#include "sampling/symbolizer/symbolizer.h"

namespace flamekit::sampling {

Session::Session(const Machine& machine, Options options, ProfileBuilder& profile,
                 Diagnostics& diagnostics)
    : machine_(machine),
      options_(std::move(options)),
      profile_(profile),
      diagnostics_(diagnostics),
      named_code_(locations_),
      borrowed_(locations_, named_code_),
      maps_(machine, options_.symbols, locations_),
      tasks_(profile, maps_),
      stacks_(machine, maps_, locations_, named_code_, broken_),
      samples_(profile.needs(), options_.threads),
      wall_clock_(std::bind_front(&RawSamples::add_time, &samples_)) {
  profile.set_default_root(RootBy::name);
}

std::span<const FrameId> Session::locate(int32_t pid, const ThreadStack& stack,
                                         std::optional<uint64_t> time) {
  // Not while recording, as a second busy core would disturb the program.
  if (!stack.system_frames.empty() && options_.threads > 1 && !machine_.is_live()) {
    maps_.read_kernel_symbols_ahead();
  }
  AddressSpace& memory = tasks_.memory_of(pid);
  maps_.follow_jit(memory, time.value_or(UINT64_MAX));
  return stacks_.read(stack, memory);
}

void Session::walk(int32_t pid, const ThreadState& state, uint64_t time, WalkedStack& stack) {
  AddressSpace& memory = tasks_.memory_of(pid);
  maps_.follow_jit(memory, time);
  stacks_.walk(state, memory, stack);
}

FrameId Session::locate_named(std::string_view module, const SourceFrame& frame, FrameKind kind,
                              SymbolKind symbols) {
  return named_code_.locate(module, frame, kind, symbols);
}

std::optional<SymbolRange> Session::find_symbol(const MapRecord& record, std::string_view name) {
  const uint64_t middle = record.start + record.size / 2;
  const Location location = locations_[locate_middle(record)];
  std::optional<SymbolRange> symbol =
      locations_.image(location.image).find_symbol(name, location.place);
  if (symbol) symbol->address += middle;
  return symbol;
}

void Session::finish(const IdVector<EventId, std::string>& event_names) {
  wall_clock_.finish();
  maps_.settle_doubts();
  const Symbolizer symbols(locations_, profile_.needs(), options_.threads);
  FrameExpansions frames;
  for (const FrameId location : ids_of(locations_)) {
    frames.add(symbols.add_frames(location, locations_.describe(location), profile_));
  }
  std::move(samples_).move_to(profile_, options_, event_names, frames, borrowed_);

  broken_.report(locations_, frames, profile_.profile(), machine_.architecture, diagnostics_);
  symbols.report_changes(diagnostics_);
  explain_unnamed_code(profile_.profile(), symbols.causes(), diagnostics_);
}

}  // namespace flamekit::sampling
