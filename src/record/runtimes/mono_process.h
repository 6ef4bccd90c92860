// Reads two things from the memory of a Mono process, without stopping it.
//
// Mono writes its perf map through stdio and never flushes it. So the newest names, which in a
// small program are all of them, are only in a buffer, and a signal that ends it loses them.
//
// And at a method's very start and end the frame pointer is its caller's, which would hide that
// caller from many samples of a small method. The instructions show where that is so.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "record/runtimes/memory_file.h"
#include "symbols/running_jit.h"

namespace flamekit::runtimes {

class MonoProcess final : public RunningJit {
 public:
  // glibc's list of all open streams.
  static constexpr std::string_view kStreamList = "_IO_list_all";

  MonoProcess(pid_t pid, Architecture architecture);

  void set_stream_list(uint64_t address) { stream_list_ = address; }

  // Returns false once the process has ended or become another program, or if it may not be read.
  bool read_map_buffer();

  std::string_view unwritten_text(uint64_t written_bytes) const override;
  std::optional<UnwindRule> unwind_rule(uint64_t address) override;

 private:
  void read_buffer_of(uint64_t stream_address, const std::filesystem::path& file);

  std::filesystem::path folder_;  // in /proc
  Architecture architecture_;
  MemoryFile memory_;
  uint64_t stream_list_ = 0;

  uint64_t written_bytes_ = 0;
  std::string unwritten_text_;
};

}  // namespace flamekit::runtimes
