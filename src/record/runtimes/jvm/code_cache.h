// What stands at an address of the code that a JVM has made.
#pragma once

#include "record/runtimes/jvm/methods.h"

namespace flamekit::runtimes::jvm {

struct Site {
  enum class Kind : uint8_t {
    interpreter,
    method,
    upcall,             // where native code calls Java through the foreign function API
    continuation_stub,  // serves virtual threads
    stub,
  };

  Kind kind = Kind::stub;
  uint64_t frame_bytes = 0;        // with the return address; zero if the size is not fixed
  std::vector<FrameId> locations;  // leaf first, with one for each inlined call

  // A frame that is to be deoptimized is made to return to a handler. If that starts after this
  // address, this says where in the frame the true return address was put.
  std::optional<uint64_t> original_pc_offset;

  uint64_t blob = 0;
  uint64_t blob_identity = 0;
  uint64_t epoch = 0;
};

class CodeCache {
 public:
  CodeCache(const Layout& layout, Methods& methods) : layout_(layout), methods_(methods) {}

  bool contains(uint64_t address) const { return heap_of(address) != nullptr; }

  // For any address within an instruction. Null if no code lies there. Valid until the next call.
  const Site* at(const Glance& glance, uint64_t address);

 private:
  const CodeHeap* heap_of(uint64_t address) const;
  std::optional<uint64_t> find_blob(ProcessMemory& memory, uint64_t address) const;
  uint64_t identity_of(ProcessMemory& memory, uint64_t blob, Site::Kind kind) const;
  std::optional<Site> read(const Glance& glance, uint64_t blob, uint64_t address);
  uint64_t scope_at(ProcessMemory& memory, uint64_t blob, uint64_t address) const;
  std::vector<FrameId> locate_in_method(const Glance& glance, uint64_t blob, uint64_t address);

  const Layout& layout_;
  Methods& methods_;
  HashMap<uint64_t, Site> known_;
  CacheMeter meter_;
};

}  // namespace flamekit::runtimes::jvm
