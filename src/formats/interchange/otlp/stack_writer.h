// Puts a profile's stacks into the dictionary, with their locations, functions and mappings, each
// when a sample first needs it.
#pragma once

#include "formats/interchange/otlp/dictionary_writer.h"
#include "formats/shared/frames/stack_locations.h"
#include "formats/writer.h"

namespace flamekit::otlp {

class StackWriter {
 public:
  StackWriter(WriteContext& context, DictionaryWriter& dictionary);

  Index index_of_stack(StackId stack);

 private:
  using LocationId = StackLocations::LocationId;

  static constexpr Index kUnwritten = -1;

  Index write_location(LocationId id);
  Index write_mapping(const FrameInfo& frame);
  Index write_function(const FrameInfo& frame);

  WriteContext& context_;
  DictionaryWriter& dictionary_;
  StackLocations locations_;
  IdVector<LocationId, Index> location_indices_;
  LargeIdVector<StackId, Index> stack_indices_;
};

}  // namespace flamekit::otlp
