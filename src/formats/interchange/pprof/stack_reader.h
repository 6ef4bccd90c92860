// Turns lists of location ids into the profile's stacks, a batch at a time. A location becomes
// frames when a sample first uses it.
#pragma once

#include "formats/interchange/pprof/document.h"
#include "formats/reader.h"
#include "formats/shared/stacks/stack_decoder.h"

namespace flamekit::pprof {

class StackReader {
 public:
  StackReader(ReadContext& context, const Document& document);

  // These two share nothing, so one thread may fill a batch while another decodes the one before.
  void add(std::span<const uint64_t> leaf_first, StackBatch& batch, Diagnostics& diagnostics);
  std::span<const StackId> decode(const StackBatch& batch);  // valid until the next call

 private:
  StringId token_of(uint64_t location, StackBatch& batch, Diagnostics& diagnostics);
  void resolve(std::string_view location, std::vector<FrameId>& frames);

  ReadContext& context_;
  const Document& document_;
  StackDecoder decoder_;
  alignas(128) std::vector<StringId> tokens_;  // by a location's position
  StringId token_of_missing_ = kNo<StringId>;
  size_t announced_ = 0;
};

}  // namespace flamekit::pprof
