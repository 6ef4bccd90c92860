#include "formats/traces/perfetto/tracks.h"

#include "formats/traces/perfetto/fields.h"

namespace flamekit::perfetto {

void Tracks::read_process_descriptor(Message descriptor) {
  std::string_view name = descriptor.text(process_descriptor::kName);
  if (name.empty()) name = descriptor.text(process_descriptor::kCommandLine);
  if (name.empty()) return;
  threads_.name_process(descriptor.signed_integer(process_descriptor::kPid), name);
}

void Tracks::read_thread_descriptor(Message descriptor) {
  const std::string_view name = descriptor.text(thread_descriptor::kName);
  if (name.empty()) return;
  threads_.name_thread(descriptor.signed_integer(thread_descriptor::kPid),
                       descriptor.signed_integer(thread_descriptor::kTid), name);
}

void Tracks::read_process_tree(Message tree) {
  for (const Field& field : tree) {
    const Message task(field);
    const int64_t id = task.signed_integer(process_tree::kId);
    if (field.number == process_tree::kProcess) {
      const std::string_view name = task.text(process_tree::kCommandLine);
      if (!name.empty()) threads_.name_process(id, name);
    } else if (field.number == process_tree::kThread) {
      const std::string_view name = task.text(process_tree::kThreadName);
      if (!name.empty())
        threads_.name_thread(task.signed_integer(process_tree::kThreadPid), id, name);
    }
  }
}

void Tracks::describe_counter(Message descriptor, Node& node) {
  // Both by their numbers. A built-in counter implies the unit of the same number.
  constexpr std::string_view kBuiltIn[] = {"", "thread_time", "thread_instruction_count"};
  constexpr std::string_view kUnits[] = {"", units::kNanoseconds, units::kCount, units::kBytes};

  uint64_t unit = descriptor.integer(counter_descriptor::kUnit);
  const uint64_t type = descriptor.integer(counter_descriptor::kType);
  if (type != 0 && type < std::size(kBuiltIn)) {
    unit = type;
    if (node.name.empty()) node.name = kBuiltIn[type];
  }
  const bool is_known_unit = unit != 0 && unit < std::size(kUnits);
  node.unit = is_known_unit ? kUnits[unit] : descriptor.text(counter_descriptor::kUnitName);
  node.multiplier =
      std::max<int64_t>(1, descriptor.signed_integer(counter_descriptor::kUnitMultiplier));
  node.is_incremental = descriptor.integer(counter_descriptor::kIsIncremental) != 0;
}

void Tracks::read_track_descriptor(Message descriptor) {
  Node& node = nodes_[descriptor.integer(track_descriptor::kUuid)];
  node.is_described = true;
  for (const Field& field : descriptor) {
    const Message part(field);
    switch (field.number) {
      case track_descriptor::kParent: node.parent = field.value; break;
      case track_descriptor::kName:
      case track_descriptor::kStaticName:
      case track_descriptor::kAtraceName: node.name = field.bytes; break;
      case track_descriptor::kCounter: describe_counter(part, node); break;
      case track_descriptor::kProcess:
        node.pid = part.signed_integer(process_descriptor::kPid);
        read_process_descriptor(part);
        break;
      case track_descriptor::kThread:
        node.pid = part.signed_integer(thread_descriptor::kPid);
        node.tid = part.signed_integer(thread_descriptor::kTid);
        read_thread_descriptor(part);
        break;
      default: break;
    }
  }
}

const Tracks::Node* Tracks::owner_of(const Node& node) const {
  constexpr int kMostAncestors = 64;  // which also ends a cycle
  const Node* at = &node;
  for (int i = 0; i < kMostAncestors && at->is_described; ++i) {
    if (at->pid != kUnknownTaskId || at->parent == kNoTrack) return at;
    const auto parent = nodes_.find(at->parent);
    if (parent == nodes_.end()) break;
    at = &parent->second;
  }
  return nullptr;
}

Task Tracks::task_of(TrackUuid uuid) {
  const Node* owner = owner_of(nodes_[uuid]);
  return owner == nullptr ? Task{} : Task{owner->pid, owner->tid};
}

void Tracks::add(TrackId track, const Event& event) {
  switch (event.kind) {
    case Event::Kind::flow: return events_.place_in_open_span(event.flow_point, track);
    case Event::Kind::begin: events_.begin(track, event.time, event.frame, event.tags); break;
    case Event::Kind::end: events_.end(track, event.time, event.tags); break;
    case Event::Kind::complete:
      events_.complete(track, event.time, event.end, event.frame, event.tags);
      break;
    default: events_.instant(track, event.time, event.frame, event.tags);
  }
  events_.place_at_last_event(event.flow_point, track);
}

void Tracks::add(TrackUuid uuid, const Event& event) {
  Node& node = nodes_[uuid];
  // Once one event waits all do, as their order matters.
  const Node* owner = node.has_waiting_events ? nullptr : owner_of(node);
  if (owner != nullptr) return place(node, *owner, event);
  node.has_waiting_events = true;
  waiting_.emplace_back(&node, event);
}

void Tracks::add_reading(TrackUuid uuid, Nanoseconds time, Weight value, Sequence& sequence) {
  if (nodes_[uuid].is_incremental) {
    Weight& sum = sequence.counter_sums[uuid];
    value = sum = std::clamp(sum + value, Weight() - Weight::limit(), Weight::limit());
  }
  add(uuid, {.kind = Event::Kind::reading, .time = time, .value = value});
}

void Tracks::place(Node& node, const Node& owner, const Event& event) {
  if (event.kind == Event::Kind::reading) {
    if (!node.counter) {
      node.counter = profile_.counter(
          {.track = threads_.thread(owner.pid, owner.tid), .name = node.name, .unit = node.unit});
    }
    const Weight value = event.value.times(node.multiplier).value_or(Weight::limit());
    return profile_.add({*node.counter, event.time, value});
  }
  if (!node.track) {
    node.track = node.tid != kUnknownTaskId ? threads_.thread(node.pid, node.tid)
                                            : threads_.add_async(owner.pid, node.name);
  }
  add(*node.track, event);
}

void Tracks::finish() {
  for (const auto& [node, event] : waiting_) {
    const Node* owner = owner_of(*node);
    place(*node, owner != nullptr ? *owner : *node, event);
  }
  async_spans_.finish(threads_, events_);
  events_.finish();
}

}  // namespace flamekit::perfetto
