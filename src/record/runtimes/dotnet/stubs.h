// The few instructions by which .NET passes a call on, as to an interface's method. There are many
// more of them than methods, and to list them slows a program's start. But if all methods are in
// the dump, the rest of the runtime's code must be stubs.
#pragma once

#include "base/range_map.h"
#include "record/runtimes/memory_file.h"
#include "sampling/map_record.h"
#include "symbols/running_jit.h"

namespace flamekit::runtimes::dotnet {

class UnlistedStubs final : public RunningJit {
 public:
  UnlistedStubs(pid_t pid, Architecture architecture) : memory_(pid), architecture_(architecture) {}

  void note_mapping(const sampling::MapRecord& map);

  std::string_view name_at(uint64_t address) const override;
  std::optional<UnwindRule> unwind_rule(uint64_t address) override;

 private:
  bool is_stub(uint64_t address) const { return has_dump_ && code_.find(address) != nullptr; }
  bool has_pushed_register(uint64_t address);

  MemoryFile memory_;
  Architecture architecture_;
  bool has_dump_ = false;
  RangeMap<bool> code_;  // the runtime's own, as a library may have a JIT too
};

}  // namespace flamekit::runtimes::dotnet
