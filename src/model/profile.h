// A profile in memory: dictionaries behind typed ids, and samples as columns.
//
// Readers fill it through ProfileBuilder; everything else only reads it. An empty string (id 0)
// or a zero stands for what the input does not say.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/dictionary.h"
#include "base/string_table.h"
#include "model/details.h"
#include "model/stack_table.h"
#include "model/tags.h"
#include "model/units.h"
#include "model/weight.h"

namespace flamekit {

enum class ModuleId : uint32_t {};
enum class FunctionId : uint32_t {};
enum class TrackId : uint32_t {};
enum class MetricId : uint32_t {};
enum class TableId : uint32_t {};
enum class CounterId : uint32_t {};

// Where a module lay in memory: the byte at `start` is the file's byte at `file_offset`.
struct Mapping {
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t file_offset = 0;

  bool operator==(const Mapping&) const = default;
};

// An executable, a library, the kernel, or a JIT's symbol map. For a span, its category.
struct Module {
  StringId path{};
  StringId build_id{};
  Mapping mapping;

  auto key() const { return std::tie(path, build_id, mapping.start); }
  bool operator==(const Module&) const = default;
};

// Says how a symbol becomes a name.
enum class SymbolKind : uint8_t {
  label,        // there is none: the input gave a name, which stays unless a style is asked for
  native,       // as a linker or a JIT's map has it, mangled or not
  dtrace,       // module`function, which DTrace may have cut short
  jvm,          // a class, or a method with its descriptor
  mono,         // native, in a profile that shows Mono's runtime at work
  ocaml,        // as OCaml's debug information has it: `Stdlib__List.map`
  system_name,  // pprof's: it comes with a name, and tidy names are made from that
};

// Readers fill in the symbol, and the naming step the name. After that step, an empty symbol is one
// that is unknown, the same as the name, or not needed.
struct Function {
  StringId name{};
  StringId symbol{};  // in `Profile::symbols`
  SymbolKind symbol_kind = SymbolKind::label;
  ModuleId module{};
  StringId file{};
  uint32_t first_line = 0;

  auto key() const { return std::tie(name, symbol, symbol_kind, module, file, first_line); }
  bool operator==(const Function&) const = default;
};

enum class FrameKind : uint8_t {
  user,
  kernel,
  jit,
  waker,  // belongs to the thread that woke the sampled one
  group,  // a thread or a process at the root: no code
};

// Marks a frame whose symbol a binary may yet give, and says what its address, less its mapping's
// start, is counted from.
enum class BareAddress : uint8_t {
  none,
  in_file,    // from the mapping's file offset
  from_base,  // from the binary's lowest address
};

// One level of a stack. An inlined call is a frame of its own.
struct Frame {
  FunctionId function{};
  uint32_t line = 0;
  uint64_t address = 0;

  // What the profiler printed, where that is not just the symbol: `main+0x1c`, or an address. It is
  // the frame's raw name, and lies in `Profile::symbols`.
  StringId verbatim{};

  FrameKind kind = FrameKind::user;
  bool inlined = false;
  BareAddress bare = BareAddress::none;

  auto key() const { return std::tie(function, line, address, verbatim, kind, inlined); }
  bool operator==(const Frame&) const = default;
};

// perf prints -1 for a task that has exited, so that is a value like any other.
inline constexpr int64_t kUnknownTaskId = INT64_MIN;

enum class TrackKind : uint8_t {
  thread,  // or a fiber; without a thread id, a whole process
  async,   // work that belongs to no thread; its `tid` only tells it from the others
};

// A thread under one name: renaming it, as exec does, starts another track. Id 0 is no thread.
struct Track {
  StringId name{};
  StringId process_name{};
  int64_t pid = kUnknownTaskId;
  int64_t tid = kUnknownTaskId;
  TrackKind kind = TrackKind::thread;

  // The input's name, if inputs are told apart. Each then has its own track for "no thread" too.
  StringId input{};

  // False for "no thread".
  bool is_known() const { return Track{name, process_name, pid, tid, kind} != Track(); }

  auto key() const { return std::tie(name, process_name, pid, tid, kind, input); }
  bool operator==(const Track&) const = default;
};

// A frame for CPU time that the kernel has counted, and no sample stands for.
inline constexpr std::string_view kNotSampledName = "[not sampled]";

struct Metric {
  std::string name;
  std::string unit;
  std::string event;                     // what was sampled, where the name does not say
  std::optional<MetricId> sample_count;  // how many real samples stand behind the weights
  std::optional<MetricId> baseline;      // the "before" of a differential profile
  Weight period;                         // the weight that one sample stands for
};

inline constexpr Nanoseconds kNoTime = INT64_MIN;

// What a table's rows are, where the profile keeps its timeline.
enum class RowKind : uint8_t {
  samples,

  // A row runs from its time to its end, and weighs its self time. Its stack is the spans that
  // enclose it and then itself. A track's rows are together, each before those inside it.
  spans,

  instants,
  allocations,  // a row's end is when it was freed, or `kNoTime`
};

// Samples that have the same metrics, such as those of one perf event. A row is one sample in a
// profile that keeps its timeline, and otherwise the sum for one stack, track and set of tags.
struct SampleTable {
  RowKind kind = RowKind::samples;
  std::vector<MetricId> metrics;
  std::vector<LargeVector<Weight>> weights;  // one column for each metric
  LargeVector<StackId> stacks;
  LargeVector<TrackId> tracks;
  LargeVector<Nanoseconds> times;  // empty unless the timeline is kept
  LargeVector<Nanoseconds> ends;   // likewise, and only for spans and allocations
  LargeVector<TagSetId> tags;      // empty unless tags are kept

  size_t size() const { return stacks.size(); }
  bool has_ends() const { return kind == RowKind::spans || kind == RowKind::allocations; }

  Nanoseconds time_at(size_t row) const { return times.empty() ? kNoTime : times[row]; }
  Nanoseconds end_at(size_t row) const { return ends.empty() ? kNoTime : ends[row]; }
  TagSetId tags_at(size_t row) const { return tags.empty() ? kNoTags : tags[row]; }

  // Null if the table lacks the metric.
  const LargeVector<Weight>* column(MetricId metric) const;
};

// A value that changes over time. Those of one name and track are drawn together.
struct Counter {
  TrackId track{};
  StringId name{};
  StringId series{};
  StringId unit{};

  auto key() const { return std::tie(track, name, series, unit); }
  bool operator==(const Counter&) const = default;
};

struct CounterReading {
  CounterId counter{};
  Nanoseconds time = 0;
  Weight value;
};

// Where a flow leaves or arrives. `stack` is that of the span or instant that holds this moment of
// the track, and is empty if the end is bound to none.
struct FlowEnd {
  TrackId track{};
  StackId stack = kEmptyStack;
  Nanoseconds time = 0;
};

// An arrow from a cause to its effect, such as from posting a task to running it. A chain of steps
// is one flow for each.
struct Flow {
  StringId name{};
  FlowEnd source;
  FlowEnd target;
};

// What stands at the root of each stack when a profile is drawn or folded.
enum class RootBy : uint8_t { none, name, process, thread };

struct TimeRange {
  Nanoseconds first = 0;
  Nanoseconds last = 0;
};

struct Profile {
  Profile();
  Profile(Profile&&) = default;
  Profile& operator=(Profile&&) = default;
  explicit Profile(const Profile&) = default;  // ids stay; it is large, so never by accident

  StringTable strings;
  StringTable symbols;  // apart from the strings, which some formats write whole
  Dictionary<ModuleId, Module> modules;
  Dictionary<FunctionId, Function> functions;
  Dictionary<FrameId, Frame> frames;  // one that repeats an earlier one has no weight
  Dictionary<TrackId, Track> tracks;
  Dictionary<TagSetId, TagSet> tag_sets;
  StackTable stacks;
  IdVector<MetricId, Metric> metrics;
  IdVector<TableId, SampleTable> tables;
  Dictionary<CounterId, Counter> counters;
  LargeVector<CounterReading> readings;  // in the input's order; empty unless the timeline is kept
  LargeVector<Flow> flows;  // empty unless needed, and bound to nothing without the timeline

  Details details;  // all that the input had, whether or not it was kept
  MetricId default_metric{};
  std::optional<TimeRange> time_range;
  RootBy default_root = RootBy::none;
  bool spells_kinds = false;  // the input wrote `_[k]` suffixes, so folded output does too

  bool is_empty() const;

  // By its name, or else by its event.
  std::optional<MetricId> find_metric(std::string_view name) const;
  Weight total(MetricId metric) const;

  std::string_view name_of(FrameId frame) const;
  std::string_view symbol_of(FrameId frame) const;  // or its name, if it has no symbol of its own
  std::string_view module_of(FrameId frame) const;
};

}  // namespace flamekit
