// From a frame's code object and instruction to its location, for one process.
//
// Names and lines are read once for each code object. As one may be freed and another take its
// address, each is looked at again in every sample that has it.
#pragma once

#include "record/runtimes/cache_meter.h"
#include "record/runtimes/python/frame_chain.h"
#include "sampling/session.h"

namespace flamekit::runtimes::python {

class CodeCache {
 public:
  CodeCache(const Layout& layout, sampling::Session& session)
      : layout_(layout), session_(session) {}

  void start_sample();

  // Nothing if the frame is not the program's, or has no code object.
  std::optional<FrameId> locate(ProcessMemory& memory, const RawFrame& frame);

 private:
  struct Code {
    size_t bytes() const { return name.size() + file.size() + line_table.size(); }

    std::string constants;  // the fields that never change, as they lie in memory
    std::string name;
    std::string file;
    uint32_t first_line = 0;
    std::string line_table;

    HashMap<uint64_t, FrameId> locations;  // by instruction
    uint64_t last_sample = 0;
    uint64_t samples = 0;
  };

  Code* find(ProcessMemory& memory, uint64_t address);
  bool is_code_type(ProcessMemory& memory, uint64_t type);
  bool is_unchanged(ProcessMemory& memory, const Code& code) const;
  std::optional<Code> load(ProcessMemory& memory) const;
  int64_t instruction_of(ProcessMemory& memory, const RawFrame& frame) const;

  const Layout& layout_;
  sampling::Session& session_;
  HashMap<uint64_t, std::unique_ptr<Code>> codes_;  // by address
  CacheMeter meter_;
  std::optional<uint64_t> code_type_;
  uint64_t sample_ = 0;
  Fields fields_;  // of the code object that is being looked at
};

}  // namespace flamekit::runtimes::python
