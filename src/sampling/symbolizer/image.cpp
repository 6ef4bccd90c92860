#include "sampling/symbolizer/image.h"

#include "io/named_file.h"
#include "sampling/machine.h"
#include "symbols/dotnet_frames.h"
#include "symbols/perf_map.h"

namespace flamekit::sampling {
namespace {

class JitMapImage final : public Image {
 public:
  JitMapImage(int32_t pid, std::vector<std::string> map_paths)
      : Image(perf_map_path(pid), FrameKind::jit), paths_(std::move(map_paths)) {}

  void note_jit_dump(const std::shared_ptr<const JitDump>& dump) override { dump_ = dump; }
  void note_running_jit(const std::shared_ptr<RunningJit>& jit) override { jit_ = jit; }

  uint64_t hold(uint64_t /*most_bytes*/) override {
    open();
    return 0;
  }

  SourceFrames frames_at(uint64_t place, bool /*with_lines*/) override {
    if (!map_) read();
    std::string_view name = unwritten_map_->name_at(place);
    if (name.empty()) name = map_->name_at(place);
    if (name.empty() && dump_ != nullptr) {
      if (SourceFrames frames = dump_->last_frames_at(place); !frames.empty()) return frames;
    }
    if (name.empty() && jit_ != nullptr) name = jit_->name_at(place);
    return name.empty() ? SourceFrames() : SourceFrames{{name}};
  }

  // A JIT that still runs has added to its map since the last time.
  std::vector<SourceFrames> frames_at_each(std::span<const uint64_t> places,
                                           bool with_lines) override {
    read();
    return Image::frames_at_each(places, with_lines);
  }

  std::optional<UnwindRule> unwind_rule(uint64_t place) override {
    return jit_ != nullptr ? jit_->unwind_rule(place) : std::nullopt;
  }

  Unnamed why_unnamed() override { return Unnamed::no_jit_map; }

 private:
  // Only what is new, as a recording asks every few seconds.
  void read() {
    constexpr uint64_t kMostNewBytes = uint64_t{1} << 30;
    open();
    const std::string_view tail = map_ ? map_->tail() : "";
    const bool goes_on =
        !tail.empty() && file_->read_at(map_->size() - tail.size(), tail.size()) == tail;
    if (!goes_on) map_.emplace("");
    std::string text = file_ ? file_->read_at(map_->size(), kMostNewBytes) : "";
    std::string rest = text.substr(text.rfind('\n') + 1);
    if (jit_ != nullptr) rest += jit_->unwritten_text(map_->size() + text.size());
    unwritten_map_.emplace(std::move(rest));
    map_->add(std::move(text));
  }

  void open() {
    for (const std::string& path : paths_) {
      if (!file_) file_ = open_named_file(path);
    }
  }

  std::vector<std::string> paths_;
  std::optional<File> file_;
  std::shared_ptr<RunningJit> jit_;
  std::optional<PerfMap> map_;
  std::optional<PerfMap> unwritten_map_;
  std::shared_ptr<const JitDump> dump_;
};

class JitDumpImage final : public Image {
 public:
  JitDumpImage(std::string path, std::shared_ptr<const JitDump> dump)
      : Image(std::move(path), FrameKind::jit), dump_(std::move(dump)) {}

  SourceFrames frames_at(uint64_t place, bool /*with_lines*/) override {
    return dump_->frames_at(place);
  }

  std::optional<UnwindRule> unwind_rule(uint64_t place) override {
    return dotnet_unwind_rule(*dump_, place);
  }

  Unnamed why_unnamed() override { return Unnamed::no_jit_map; }

 private:
  std::shared_ptr<const JitDump> dump_;
};

class KernelFunctionImage final : public Image {
 public:
  explicit KernelFunctionImage(std::string name) : Image(std::move(name), FrameKind::kernel) {}

  SourceFrames frames_at(uint64_t /*place*/, bool /*with_lines*/) override { return {{path()}}; }
};

class KernelImage final : public Image {
 public:
  KernelImage(std::string path, SharedKernel& kernel)
      : Image(std::move(path), FrameKind::kernel), kernel_(kernel) {}

  SourceFrames frames_at(uint64_t place, bool /*with_lines*/) override {
    const std::string_view module = path() == kKernelPath ? std::string_view() : path();
    const std::string_view name = kernel_.symbols().name_at(place, module);
    return name.empty() ? SourceFrames() : SourceFrames{{name}};
  }

  void let_go() override { kernel_.let_go(); }

  Unnamed why_unnamed() override {
    switch (kernel_.symbols().match()) {
      case KernelMatch::other_boot: return Unnamed::other_boot;
      case KernelMatch::other_kernel: return Unnamed::other_kernel;
      case KernelMatch::hidden: return Unnamed::kernel_hidden;
      case KernelMatch::same_boot: break;
    }
    return Unnamed::no_symbols;
  }

 private:
  SharedKernel& kernel_;
};

}  // namespace

std::vector<SourceFrames> Image::frames_at_each(std::span<const uint64_t> places, bool with_lines) {
  std::vector<SourceFrames> answers;
  for (const uint64_t place : places) answers.push_back(frames_at(place, with_lines));
  return answers;
}

FrameInfo Image::describe(uint64_t place) const {
  return {.module = path_, .address = place, .kind = kind_};
}

const KernelSymbols& SharedKernel::symbols() {
  const std::scoped_lock lock(mutex_);
  if (!symbols_) {
    const bool is_at_hand = ahead_.valid() && name_ahead_ == name_;
    symbols_.emplace(is_at_hand ? ahead_.get() : KernelSymbols(name_, options_));
  }
  return *symbols_;
}

void SharedKernel::read_ahead() {
  if (ahead_.valid() || symbols_) return;
  name_ahead_ = name_;
  ahead_ = std::async([name = name_, &options = options_] { return KernelSymbols(name, options); });
}

std::unique_ptr<Image> jit_map_image(int32_t pid, std::vector<std::string> map_paths) {
  return std::make_unique<JitMapImage>(pid, std::move(map_paths));
}

std::unique_ptr<Image> jit_dump_image(std::string path, std::shared_ptr<const JitDump> dump) {
  return std::make_unique<JitDumpImage>(std::move(path), std::move(dump));
}

std::unique_ptr<Image> kernel_function_image(std::string name) {
  return std::make_unique<KernelFunctionImage>(std::move(name));
}

std::unique_ptr<Image> kernel_image(std::string path, SharedKernel& kernel) {
  return std::make_unique<KernelImage>(std::move(path), kernel);
}

}  // namespace flamekit::sampling
