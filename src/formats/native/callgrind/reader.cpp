#include "formats/native/callgrind/reader.h"

#include "base/text.h"
#include "formats/native/callgrind/costs.h"
#include "formats/reader.h"
#include "formats/shared/frames/code_places.h"

namespace flamekit::callgrind {
namespace {

// --separate-callers writes `name'caller'caller`. Rust's `<'a>`, `&'a` and `'x'` are no marks.
std::string_view without_callers(std::string_view name) {
  for (size_t at = name.find('\'', 1); at < name.size() - 1; at = name.find('\'', at + 1)) {
    if (!contains("<& ", name.substr(at - 1, 1)) && !contains(">,", name.substr(at + 1, 1))) {
      return name.substr(0, at);
    }
  }
  return name;
}

struct Event {
  std::string_view name;
  std::string_view unit = units::kEvents;
  int64_t scale = 1;
};

// The format has no units, but writers put them in names: `Time_(10ns)`, `Memory_(bytes)`, `ns`.
Event describe_event(const std::string& event, const Costs& costs) {
  const std::string_view text = event;
  std::string_view name = text;
  std::string_view unit;
  if (const auto parts = split_last_brackets(text, '(', ')'); parts && !parts->before.empty()) {
    unit = parts->inside;
    name = parts->before;
    take_suffix(name, "_");
  } else if (name == units::kNanoseconds) {
    unit = name;
  } else if (const auto long_name = costs.long_names.find(event);
             long_name != costs.long_names.end()) {
    // --collect-systime keeps one name for three units: `sysTime (elapsed ms)`.
    std::string_view words = long_name->second;
    if (take_suffix(words, ")")) unit = take_last_word(words);
  } else if (costs.creator.starts_with("xdebug 2")) {
    unit = name == "Time" ? "us" : name == "Memory" ? units::kBytes : "";
  }
  if (unit == units::kBytes) return {name, units::kBytes};
  int64_t scale = take_prefix(unit, "10") ? 10 : 1;
  if (const auto shift = nanosecond_shift(unit == "µs" ? "us" : unit)) {
    for (int i = 0; i < *shift; ++i) scale *= 10;
    return {name, units::kNanoseconds, scale};
  }
  if (text == units::kSamples || text == units::kCount) return {text, text};
  return {text, text == "Ir" ? "instructions" : units::kEvents};
}

FrameInfo describe_function(const Costs& costs, const Symbol& symbol) {
  const auto known = [&](StringId id) { return costs.texts[id] == "???" ? "" : costs.texts[id]; };
  std::string_view name = costs.texts[symbol.name];
  // Valgrind writes `name'2` for a recursive call, and an address where it has no symbol.
  if (costs.creator.starts_with("callgrind-")) name = without_callers(name);
  const size_t mark = name.rfind('\'');
  if (mark != kNotFound && consists_of(name.substr(mark + 1), is_digit)) {
    name = name.substr(0, mark);
  }
  if (is_address(name)) name = {};
  return {.symbol = name,
          .verbatim = costs.texts[symbol.name],
          .module = known(symbol.object),
          .file = known(symbol.file)};
}

// Some writers leave out a callee's file or object, and then its name has to do. A callee that is
// never defined has no cost to place.
IdVector<CallId, std::optional<CostNodeId>> find_callees(const Costs& costs) {
  HashMap<Symbol, CostNodeId> by_symbol;
  HashMap<StringId, CostNodeId> by_name;
  for (const CostNodeId id : ids_of(costs.functions)) {
    by_symbol.emplace(costs.functions[id], id);
    by_name.emplace(costs.functions[id].name, id);
  }
  IdVector<CallId, std::optional<CostNodeId>> callees(costs.calls.size());
  for (const CallId call : ids_of(costs.calls)) {
    const Symbol& callee = costs.calls[call].callee;
    if (const auto exact = by_symbol.find(callee); exact != by_symbol.end()) {
      callees[call] = exact->second;
    } else if (const auto named = by_name.find(callee.name); named != by_name.end()) {
      callees[call] = named->second;
    }
  }
  return callees;
}

Weight amount_of(const Amounts& amounts, size_t event) {
  return event < amounts.size() ? amounts[event] : Weight();
}

Confidence recognise(std::string_view head) {
  const bool has_events = head.starts_with("events:") || contains(head, "\nevents:");
  // yappi lists all files before the first function, and a run without costs has neither.
  const bool has_mark = contains(head, "\nfn=") || contains(head, "\nfl=") ||
                        head.starts_with("# callgrind format") ||
                        contains(head, "\ncreator: callgrind-");
  return has_events && has_mark ? Confidence::certain : Confidence::none;
}

void read(ReadContext& context) {
  const Costs costs = read_costs(context);
  const auto callees = find_callees(costs);
  IdVector<CostNodeId, FrameId> frames;
  for (const Symbol& symbol : costs.functions) {
    frames.add(context.profile.symbol_frame(describe_function(costs, symbol)));
  }

  for (size_t index = 0; index < costs.events.size(); ++index) {
    const Event event = describe_event(costs.events[index], costs);
    CostGraph graph;
    for (const CostNodeId id : ids_of(costs.functions)) {
      const auto self = amount_of(costs.self[id], index).times(event.scale);
      if (!self) context.fail({}, "a cost is more than 10^25; scale it down");
      graph.nodes.add({frames[id], *self});
    }
    for (const CallId id : ids_of(costs.calls)) {
      const Costs::Call& call = costs.calls[id];
      if (const auto callee = callees[id]) {
        graph.calls.push_back({call.caller, *callee, amount_of(call.inclusive, index).to_double()});
      }
    }
    add_estimated_stacks(context, graph, context.profile.metric(event.name, event.unit));
  }
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::callgrind
