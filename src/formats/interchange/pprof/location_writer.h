// Writes a profile's frames as pprof's locations and functions, each when a stack first needs it.
#pragma once

#include "formats/interchange/pprof/mapping_writer.h"
#include "formats/shared/frames/stack_locations.h"
#include "formats/writer.h"

namespace flamekit::pprof {

class LocationWriter {
 public:
  LocationWriter(WriteContext& context, Encoder& encoder);

  // Replaces the contents of `ids` with the stack's locations, leaf first.
  void copy_locations(StackId stack, std::vector<uint64_t>& ids);

 private:
  using LocationId = StackLocations::LocationId;

  void write_location(LocationId location);
  uint64_t function_id(FunctionId id);

  WriteContext& context_;
  const Profile& profile_;
  Encoder& encoder_;
  MappingWriter mappings_;
  StackLocations locations_;
  IdVector<LocationId, uint32_t> location_ids_;  // 0 until written
  IdVector<FunctionId, uint32_t> function_ids_;
  uint32_t written_locations_ = 0;
  uint32_t written_functions_ = 0;
};

}  // namespace flamekit::pprof
