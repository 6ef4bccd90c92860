// From a dictionary's stacks to the model's. Each stack and location is resolved once, when a
// sample first has it.
#pragma once

#include "formats/interchange/otlp/tables.h"

namespace flamekit::otlp {

class StackReader {
 public:
  StackReader(const Tables& tables, ReadContext& context) : tables_(tables), context_(context) {}

  StackId stack(Index index);

 private:
  const std::vector<FrameId>& frames_of(Index location);
  std::vector<FrameId> resolve(const Location& location);
  std::string build_id_of(const MappingMessage& mapping) const;

  const Tables& tables_;
  ReadContext& context_;
  HashMap<Index, StackId> stacks_;
  HashMap<Index, std::vector<FrameId>> locations_;
};

}  // namespace flamekit::otlp
