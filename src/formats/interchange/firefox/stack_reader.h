// Turns the tables that describe stacks, in any version, into the profile's stacks.
//
// A native frame's address is relative to its library, as symbol servers take it, so its module has
// no mapping.
#pragma once

#include <vector>

#include "base/symbol_text.h"
#include "formats/interchange/firefox/process.h"
#include "formats/reader.h"

namespace flamekit::firefox {

// By the file's index.
using Stacks = std::vector<StackId>;

// Null is the empty stack.
StackId stack_at(const Stacks& stacks, JsonValue index);

struct StackTables {
  const Process& process;
  const JsonObject& owner;   // of the `stackTable`: a thread, or `shared`
  const JsonObject& shared;  // has the `sources`
  const Strings& strings;
};

class StackReader {
 public:
  explicit StackReader(ReadContext& context)
      : profile_(context.profile), diagnostics_(context.diagnostics) {}

  // Rows are known by their places, so a function, a frame or a stack that is damaged keeps its
  // place, as `[unknown]`.
  Stacks read(const StackTables& tables);

 private:
  std::vector<FrameId> read_gecko_frames(const StackTables& tables, bool are_callers);
  std::vector<FrameId> read_processed_frames(const StackTables& tables);
  FrameId add_frame(FrameInfo info, const Process& process, JsonValue category);
  FrameId unknown_frame() { return profile_.frame({.name = kUnknownName}); }

  ProfileBuilder& profile_;
  Diagnostics& diagnostics_;
};

}  // namespace flamekit::firefox
