// Writes a profile's modules as pprof's mappings.
#pragma once

#include "formats/interchange/pprof/encoder.h"
#include "model/describe.h"

namespace flamekit::pprof {

class MappingWriter {
 public:
  // Writes them all.
  MappingWriter(const Profile& profile, Encoder& encoder);

  // 0 for no module.
  uint64_t id_of(ModuleId module) const { return entries_[module].id; }

  // A frame's address, within its mapping as that was written.
  uint64_t address_in(ModuleId module, uint64_t address) const;

 private:
  struct Entry {
    uint64_t id = 0;
    uint64_t shift = 0;
    bool is_used = false;
    bool has_bare_addresses = false;
  };

  std::vector<ModuleId> used_modules();
  void write(ModuleId id, Encoder& encoder) const;

  const Profile& profile_;
  IdVector<ModuleId, Entry> entries_;
};

}  // namespace flamekit::pprof
