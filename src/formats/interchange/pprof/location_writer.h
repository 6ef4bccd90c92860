// Writes a profile's frames as pprof's locations and functions, each when a stack first needs it.
// A location is a frame together with those that are inlined into it.
#pragma once

#include "formats/interchange/pprof/mapping_writer.h"
#include "formats/writer.h"

namespace flamekit::pprof {

class LocationWriter {
 public:
  LocationWriter(WriteContext& context, Encoder& encoder);

  // Replaces the contents of `ids` with the stack's locations, leaf first.
  void copy_locations(StackId stack, std::vector<uint64_t>& ids);

 private:
  // A stack, split into its last location and the rest.
  struct Split {
    StackId location;  // in `locations_`
    StackId rest;
  };

  void split_stacks();
  bool can_inline(FrameId inner, FrameId host) const;
  void write_location(StackId location);
  uint64_t function_id(FunctionId id);

  WriteContext& context_;
  const Profile& profile_;
  Encoder& encoder_;
  MappingWriter mappings_;
  StackTable locations_;  // each is a short stack of its own
  LargeIdVector<StackId, Split> splits_;
  IdVector<StackId, uint32_t> location_ids_;  // 0 until written
  IdVector<FunctionId, uint32_t> function_ids_;
  uint32_t written_locations_ = 0;
  uint32_t written_functions_ = 0;
};

}  // namespace flamekit::pprof
