// A source of code: a binary, the kernel, a JIT. It has the symbols of places in itself, and says
// how to unwind from them. Each kind of image says below what its places are.
#pragma once

#include <future>
#include <memory>
#include <mutex>
#include <span>

#include "model/describe.h"
#include "sampling/symbolizer/unnamed_code.h"
#include "symbols/binary.h"
#include "symbols/jit_dump.h"
#include "symbols/kernel_symbols.h"
#include "symbols/running_jit.h"

namespace flamekit::sampling {

// Different images may be used on different threads at once.
class Image {
 public:
  Image(std::string path, FrameKind kind) : path_(std::move(path)), kind_(kind) {}
  virtual ~Image() = default;

  const std::string& path() const { return path_; }
  FrameKind kind() const { return kind_; }

  // Its code is flamekit's own, inside the recorded program, and gives no frames.
  void hide() { is_hidden_ = true; }
  bool is_hidden() const { return is_hidden_; }

  // Told of each range of the image that a process maps.
  virtual void note_mapping(const Mapping& /*mapping*/) {}

  // Told of a dump that may yet name code which is in no other image.
  virtual void note_jit_dump(const std::shared_ptr<const JitDump>& /*dump*/) {}

  // Told of the JIT that writes its perf map.
  virtual void note_running_jit(const std::shared_ptr<RunningJit>& /*jit*/) {}

  // Takes hold of the image's file, if it has one, so that the file may go away or be overwritten.
  // Returns how much memory that took, which is at most `most_bytes`.
  virtual uint64_t hold(uint64_t /*most_bytes*/) { return 0; }

  // Frees what it has read, which ends the life of its answers. It reads again if it is asked more.
  virtual void let_go() {}

  // Told that the file at its path is not the one that ran, after all.
  virtual void disown_file() {}

  // Whether one of its files has changed, and yet it can still name code.
  virtual bool has_outlived_change() const { return false; }

  // An image of the same binary that shares nothing with this one. Null unless it is a binary.
  virtual std::unique_ptr<Image> twin() const { return nullptr; }

  // A frame with all but its symbol, file and lines.
  virtual FrameInfo describe(uint64_t place) const;
  virtual SourceFrames frames_at(uint64_t /*place*/, bool /*with_lines*/) { return {}; }
  virtual std::vector<SourceFrames> frames_at_each(std::span<const uint64_t> places,
                                                   bool with_lines);
  virtual std::optional<UnwindRule> unwind_rule(uint64_t /*place*/) { return std::nullopt; }
  virtual bool refutes_guess(uint64_t /*place*/) { return false; }  // as for a Binary

  // The address is counted from `place`, and wraps around if the symbol lies before that.
  virtual std::optional<SymbolRange> find_symbol(std::string_view /*name*/, uint64_t /*place*/) {
    return std::nullopt;
  }

  virtual Unnamed why_unnamed() { return Unnamed::unmapped; }

 private:
  std::string path_;
  FrameKind kind_;
  bool is_hidden_ = false;
};

// Memory that a JIT filled. Places are addresses. `map_paths` may hold its perf map.
std::unique_ptr<Image> jit_map_image(int32_t pid, std::vector<std::string> map_paths);

// Places are the dump's own.
std::unique_ptr<Image> jit_dump_image(std::string path, std::shared_ptr<const JitDump> dump);

// One function that the kernel made and announced, such as a BPF program.
std::unique_ptr<Image> kernel_function_image(std::string name);

// The kernel's symbols, read once for the kernel and its modules, and only if they are needed.
class SharedKernel {
 public:
  explicit SharedKernel(const SymbolOptions& options) : options_(options) {}

  KernelName& name() { return name_; }
  const KernelSymbols& symbols();
  void let_go() { symbols_.reset(); }

  // The kernel takes as long to print kallsyms as we do to unwind thousands of samples, so another
  // thread can ask for it meanwhile.
  void read_ahead();
  void await_reading() {
    if (ahead_.valid()) symbols();
  }

 private:
  const SymbolOptions& options_;
  KernelName name_;
  KernelName name_ahead_;
  std::future<KernelSymbols> ahead_;
  std::mutex mutex_;
  std::optional<KernelSymbols> symbols_;
};

// `path` is a module's, or `kKernelPath`. Places are addresses.
std::unique_ptr<Image> kernel_image(std::string path, SharedKernel& kernel);

}  // namespace flamekit::sampling
