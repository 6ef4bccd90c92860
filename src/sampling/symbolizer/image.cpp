#include "sampling/symbolizer/image.h"

#include <fmt/format.h>

#include "io/named_file.h"
#include "sampling/machine.h"
#include "symbols/perf_map.h"

namespace flamekit::sampling {
namespace {

class BinaryImage final : public Image {
 public:
  BinaryImage(BinaryName name, const SymbolOptions& options, PlaceOrigin origin)
      : Image(name.path, FrameKind::user),
        name_(std::move(name)),
        options_(options),
        origin_(origin) {}

  // All processes' addresses are shown as those of the first, so that their frames are the same.
  void note_mapping(const Mapping& mapping) override {
    const uint64_t size = mapping.end - mapping.start;
    if (mapped_.size == 0) {
      bias_ = mapping.start - mapping.file_offset;
      mapped_ = {mapping.file_offset, size};
    }
    const uint64_t end = std::max(mapped_.offset + mapped_.size, mapping.file_offset + size);
    mapped_.offset = std::min(mapped_.offset, mapping.file_offset);
    mapped_.size = end - mapped_.offset;
  }

  void open() override {
    if (!found_) found_ = find_binary(name_, options_);
  }

  FrameInfo describe(uint64_t place) const override {
    FrameInfo frame = Image::describe(place + bias_);
    frame.build_id = found_ && found_->binary ? found_->binary->build_id() : name_.build_id;
    const uint64_t start = mapped_.offset + bias_;
    frame.mapping = {start, start + mapped_.size, mapped_.offset};
    return frame;
  }

  SourceFrames frames_at(uint64_t place, bool with_lines) override {
    const std::optional<uint64_t> address = address_of(place);
    return address ? found_->binary->frames_at(*address, with_lines) : SourceFrames();
  }

  std::optional<UnwindRule> unwind_rule(uint64_t place) override {
    const std::optional<uint64_t> address = address_of(place);
    return address ? found_->binary->unwind_rule(*address) : std::nullopt;
  }

  Unnamed why_unnamed() override {
    open();
    return found_->binary ? Unnamed::no_symbols : cause_of(found_->absence);
  }

 private:
  std::optional<uint64_t> address_of(uint64_t place) {
    open();
    if (found_->binary == nullptr) return std::nullopt;
    return origin_ == PlaceOrigin::file_start ? found_->binary->address_of(place, mapped_)
                                              : found_->binary->base_address() + place;
  }

  BinaryName name_;
  const SymbolOptions& options_;
  PlaceOrigin origin_;
  FileRange mapped_;
  uint64_t bias_ = 0;
  std::optional<FoundBinary> found_;
};

class JitMapImage final : public Image {
 public:
  JitMapImage(int32_t pid, std::vector<std::string> map_paths)
      : Image(fmt::format("/tmp/perf-{}.map", pid), FrameKind::jit), paths_(std::move(map_paths)) {}

  void note_jit_dump(const std::shared_ptr<const JitDump>& dump) override { dump_ = dump; }

  void open() override {
    for (const std::string& path : paths_) {
      if (!file_) file_ = open_named_file(path);
    }
  }

  SourceFrames frames_at(uint64_t place, bool /*with_lines*/) override {
    if (!map_) {
      open();
      map_.emplace(file_ ? read_named_file(*file_) : "");
    }
    const std::string_view name = map_->name_at(place);
    if (name.empty() && dump_ != nullptr) return dump_->last_frames_at(place);
    return name.empty() ? SourceFrames() : SourceFrames{{name}};
  }

  Unnamed why_unnamed() override { return Unnamed::no_jit_map; }

 private:
  std::vector<std::string> paths_;
  std::optional<File> file_;
  std::optional<PerfMap> map_;
  std::shared_ptr<const JitDump> dump_;
};

class JitDumpImage final : public Image {
 public:
  JitDumpImage(std::string path, std::shared_ptr<const JitDump> dump)
      : Image(std::move(path), FrameKind::jit), dump_(std::move(dump)) {}

  SourceFrames frames_at(uint64_t place, bool /*with_lines*/) override {
    return dump_->frames_at(place);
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

FrameInfo Image::describe(uint64_t place) const {
  return {.module = path_, .address = place, .kind = kind_};
}

const KernelSymbols& SharedKernel::symbols() {
  std::call_once(once_, [this] {
    const bool is_at_hand = ahead_.valid() && name_ahead_ == name_;
    symbols_.emplace(is_at_hand ? ahead_.get() : KernelSymbols(name_, options_));
  });
  return *symbols_;
}

void SharedKernel::read_ahead() {
  if (ahead_.valid()) return;
  name_ahead_ = name_;
  ahead_ = std::async([name = name_, &options = options_] { return KernelSymbols(name, options); });
}

std::unique_ptr<Image> binary_image(BinaryName name, const SymbolOptions& options,
                                    PlaceOrigin origin) {
  return std::make_unique<BinaryImage>(std::move(name), options, origin);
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
