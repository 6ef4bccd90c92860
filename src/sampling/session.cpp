#include "sampling/session.h"

#include "sampling/row_expander.h"
#include "sampling/symbolizer/symbolizer.h"

namespace flamekit::sampling {

Session::Session(const Machine& machine, Options options, ProfileBuilder& profile,
                 Diagnostics& diagnostics)
    : machine_(machine),
      options_(std::move(options)),
      profile_(profile),
      diagnostics_(diagnostics),
      named_code_(locations_),
      maps_(machine, options_.symbols, locations_),
      tasks_(profile, maps_),
      broken_(locations_),
      stacks_(machine, maps_, locations_, named_code_, broken_),
      samples_(profile.needs(), options_.threads),
      wait_marks_(locations_),
      wall_clock_(samples_, wait_marks_, [this] { return locate_named("", {kNotSampledName}); }) {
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

void Session::finish(const EventNames& event_names) {
  wall_clock_.finish();
  RawRows rows = samples_.take();
  const RawSource source = [&](const auto& visit) {
    // The frames have their names by now, and the stacks are about to be held twice.
    if (!machine_.is_live()) locations_.let_go_of_images();
    visit(rows);
    rows = RawRows();
  };
  fill(profile_, source, event_names, diagnostics_);
}

Profile Session::draft(const RawRows& rows, const EventNames& event_names,
                       const EarlySymbols* early) {
  std::vector<bool> is_used(locations_.size());
  for (size_t node = 1; node < rows.stacks.size(); ++node) {
    is_used[index_of(rows.stacks.frame(id_at<StackId>(node)))] = true;
  }
  const auto is_in_binary = [](const FrameInfo& place) { return place.mapping != Mapping(); };
  std::vector<FrameId> used;
  std::vector<FrameId> quick_to_name;
  for (const FrameId location : ids_of(locations_)) {
    if (!is_used[index_of(location)]) continue;
    used.push_back(location);
    if (!is_in_binary(locations_.describe(location))) quick_to_name.push_back(location);
  }

  ProfileBuilder draft(Needs::everything());
  Symbolizer symbols(locations_, quick_to_name);
  FrameExpansions frames(locations_.size());
  for (const FrameId location : used) {
    FrameInfo place = locations_.describe(location);
    if (is_in_binary(place)) {
      early != nullptr ? symbols.take(location, early->at(location))
                       : void(place.bare = BareAddress::in_file);
    }
    frames[location] = symbols.add_frames(location, place, draft);
  }
  RowExpander expander(draft, profile_.profile(), wait_marks_, std::move(frames));
  expander.add_metrics(samples_.kinds(), event_names, options_);
  expander.add(rows);
  return std::move(draft).finish();
}

RowSource Session::fill(ProfileBuilder& target, const RawSource& source,
                        const EventNames& event_names, Diagnostics& diagnostics) {
  maps_.settle_doubts();
  FrameExpansions frames;
  UnnamedCauses causes;
  Diagnostics changes;
  {
    const Symbolizer symbols(locations_, target.needs(), options_.threads);
    for (const FrameId location : ids_of(locations_)) {
      frames.add(symbols.add_frames(location, locations_.describe(location), target));
    }
    causes = symbols.causes();
    symbols.report_changes(changes);
  }
  const auto expander =
      std::make_shared<RowExpander>(target, profile_.profile(), wait_marks_, std::move(frames));
  expander->add_metrics(samples_.kinds(), event_names, options_);
  BrokenStacks::Weights broken;
  source([&](RawRows& rows) {
    expander->add(rows);
    for (const auto& [table, column] : expander->sources_of_default_metric()) {
      if (index_of(table) >= rows.tables.size()) continue;  // its event came later
      broken_.weigh(rows.stacks, rows.tables[table], column, broken);
    }
  });

  broken_.report(broken, expander->frames(), target.profile(), machine_.architecture, diagnostics);
  diagnostics.append(changes);
  explain_unnamed_code(target.profile(), causes, diagnostics);
  return [source, expander](const RowVisitor& visit) {
    source([&](RawRows& rows) { expander->expand(rows, visit); });
  };
}

}  // namespace flamekit::sampling
