// The elements of an exported table. Each is spelled out once, with an `id`, and from then on is
// only named by `ref`; so each is boiled down to one number that a reference can stand for.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/hash.h"
#include "base/large_vector.h"

namespace flamekit::xctrace {

// Beside each, what its number is.
enum class Element : uint8_t {
  other,
  schema,
  row,
  source,
  time,         // nanoseconds
  nanoseconds,  // a weight
  cycles,       // a weight
  events,       // a weight
  tid,          // the id
  pid,          // the id
  process,      // a TrackId without a thread
  thread,       // a TrackId
  backtrace,    // a StackId
  frame,        // a FrameId
  binary,       // a StringId: its path
  path,         // a StringId
  addresses,    // a StringId: decimal addresses, leaf first
};

inline Element element_named(std::string_view name) {
  // The most frequent come first.
  if (name == "frame") return Element::frame;
  if (name == "row") return Element::row;
  if (name == "sample-time") return Element::time;
  if (name == "thread") return Element::thread;
  if (name == "process") return Element::process;
  if (name == "backtrace" || name == "tagged-backtrace") return Element::backtrace;
  if (name == "weight") return Element::nanoseconds;
  if (name == "cycle-weight") return Element::cycles;
  if (name == "pmc-event") return Element::events;
  if (name == "binary") return Element::binary;
  if (name == "source") return Element::source;
  if (name == "path") return Element::path;
  if (name == "text-addresses") return Element::addresses;
  if (name == "tid") return Element::tid;
  if (name == "pid") return Element::pid;
  return name == "schema" ? Element::schema : Element::other;
}

struct Value {
  Element element = Element::other;
  int64_t number = 0;
};

// Values by id. xctrace counts up from 1, so they fit a vector; ids out of turn go to a map.
class Definitions {
 public:
  void set(uint64_t id, Value value) {
    if (id == in_turn_.size()) in_turn_.emplace_back();
    (id < in_turn_.size() ? in_turn_[id] : others_[id]) = value;
  }

  Value find(uint64_t id) const {
    if (id < in_turn_.size()) return in_turn_[id];
    const auto found = others_.find(id);
    return found == others_.end() ? Value() : found->second;
  }

 private:
  LargeVector<Value> in_turn_{Value()};
  HashMap<uint64_t, Value> others_;
};

}  // namespace flamekit::xctrace
