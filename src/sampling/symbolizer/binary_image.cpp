#include "sampling/symbolizer/binary_image.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/module_kind.h"
#include "base/text.h"
#include "io/file_status.h"
#include "symbols/binary_shelf.h"

namespace flamekit::sampling {
namespace {

// Package managers replace files, and never overwrite them. Those of conda and its kin have a
// second link, in a cache.
bool is_installed(const std::string& path) {
  if (is_packaged(path) || contains(path, "/site-packages/")) return true;
  return contains(base_name(path), ".so") && status_of(path).value_or(FileStatus()).links > 1;
}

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

  uint64_t hold(uint64_t most_bytes) override {
    // More would keep the recorder from its buffers for so long that they fill.
    constexpr uint64_t kMostBytesAtOnce = uint64_t{64} << 20;
    // It runs again, so a build that had been overwritten may be back.
    if (found_ && found_->absence == Absence::changed && !name_.build_id.empty()) found_.reset();
    if (found_) return 0;
    Binary* const opened = binary();
    if (opened == nullptr || is_installed(path())) return 0;
    return opened->copy_to_memory(std::min(most_bytes, kMostBytesAtOnce));
  }

  void let_go() override {
    if (found_ && found_->binary && !has_changed_ && options_.shelf.expired()) found_.reset();
  }

  void disown_file() override {
    name_.disown_path();
    found_.reset();
  }

  bool has_outlived_change() const override {
    return found_ && found_->binary && (has_changed_ || found_->binary->has_met_stale_dwarf());
  }

  std::unique_ptr<Image> twin() const override {
    auto twin = std::make_unique<BinaryImage>(name_, options_, origin_);
    twin->mapped_ = mapped_;
    if (found_ && found_->binary) twin->name_.build_id = found_->binary->build_id();
    return twin;
  }

  FrameInfo describe(uint64_t place) const override {
    FrameInfo frame = Image::describe(place + bias_);
    frame.build_id = found_ && found_->binary ? found_->binary->build_id() : name_.build_id;
    // With a mapping, whoever reads the result would look for names in the file that is there now.
    if (frame.build_id.empty() && found_ && found_->absence == Absence::changed) return frame;
    const uint64_t start = mapped_.offset + bias_;
    frame.mapping = {start, start + mapped_.size, mapped_.offset};
    return frame;
  }

  SourceFrames frames_at(uint64_t place, bool with_lines) override {
    return std::move(frames_at_each({&place, 1}, with_lines).front());
  }

  // Looking at the files costs more than most answers do, so one look serves several.
  std::vector<SourceFrames> frames_at_each(std::span<const uint64_t> places,
                                           bool with_lines) override {
    constexpr size_t kPlacesPerLook = 64;
    std::vector<SourceFrames> answers(places.size());
    for (size_t first = 0; first < places.size(); first += kPlacesPerLook) {
      const size_t end = std::min(first + kPlacesPerLook, places.size());
      const bool holds = ask([&](Binary& asked) {
        for (size_t i = first; i < end; ++i) {
          const std::optional<uint64_t> address = address_of(places[i], asked);
          answers[i] = address ? asked.frames_at(*address, with_lines) : SourceFrames();
        }
      });
      for (size_t i = first; !holds && i < end; ++i) answers[i].clear();
    }
    return answers;
  }

  std::optional<UnwindRule> unwind_rule(uint64_t place) override {
    std::optional<UnwindRule> rule;
    const bool holds = ask([&](Binary& asked) {
      const std::optional<uint64_t> address = address_of(place, asked);
      rule = address ? asked.unwind_rule(*address) : std::nullopt;
    });
    return holds ? rule : std::nullopt;
  }

  bool refutes_guess(uint64_t place) override {
    bool refutes = false;
    const bool holds = ask([&](Binary& asked) {
      const std::optional<uint64_t> address = address_of(place, asked);
      refutes = address && asked.refutes_guess(*address);
    });
    return holds && refutes;
  }

  std::optional<SymbolRange> find_symbol(std::string_view name, uint64_t place) override {
    if (!symbols_.contains(name)) {
      std::optional<SymbolRange> found;
      const bool holds = ask([&](Binary& asked) { found = asked.find_symbol(name); });
      symbols_.emplace(name, holds ? found : std::nullopt);
    }
    const std::optional<SymbolRange> symbol = symbols_.find(name)->second;
    if (!symbol || binary() == nullptr) return std::nullopt;
    const std::optional<uint64_t> origin = address_of(place, *binary());
    if (!origin) return std::nullopt;
    return SymbolRange{symbol->address - *origin, symbol->size};
  }

  Unnamed why_unnamed() override {
    if (has_changed_) return Unnamed::binary_changed;
    return binary() != nullptr ? Unnamed::no_symbols : cause_of(found_->absence);
  }

 private:
  using Clock = std::chrono::steady_clock;

  Binary* binary() {
    if (!found_) {
      found_ = find_binary(name_, options_);
      const std::shared_ptr<BinaryShelf> shelf = options_.shelf.lock();
      if (shelf && found_->binary) shelf->put(path(), found_->binary);
    }
    return found_->binary.get();
  }

  std::optional<uint64_t> address_of(uint64_t place, const Binary& asked) const {
    return origin_ == PlaceOrigin::file_start ? asked.address_of(place, mapped_)
                                              : asked.base_address() + place;
  }

  // Asks until no file has changed meanwhile. Returns false if no binary is left to ask.
  template <class Question>
  bool ask(Question question) {
    // The look after a question decides. That before it only spares libdw a changed file.
    constexpr std::chrono::milliseconds kFreshLook{1};
    while (Binary* const asked = binary()) {
      const bool is_fresh = Clock::now() < seen_whole_ + kFreshLook;
      const Intact intact = is_fresh ? Intact::everything : asked->intact();
      if (intact != Intact::everything && replace_changed_binary(intact)) continue;
      question(*asked);
      const Intact afterwards = asked->intact();
      seen_whole_ = afterwards == Intact::everything ? Clock::now() : Clock::time_point();
      if (afterwards == intact) return true;
    }
    return false;
  }

  // Returns false if what is left of the binary is the best that there is.
  bool replace_changed_binary(Intact intact) {
    const bool is_first_change = !std::exchange(has_changed_, true);
    if (intact == Intact::symbols) return false;
    name_.build_id = found_->binary->build_id();
    replaced_.push_back(std::move(found_->binary));
    found_->absence = Absence::changed;
    // Only a build id can vouch for another copy.
    if (is_first_change && !name_.build_id.empty()) found_.reset();
    return true;
  }

  BinaryName name_;
  const SymbolOptions& options_;
  PlaceOrigin origin_;
  FileRange mapped_;
  uint64_t bias_ = 0;
  std::optional<FoundBinary> found_;
  HashMap<std::string, std::optional<SymbolRange>> symbols_;  // those that were asked for
  Clock::time_point seen_whole_;
  bool has_changed_ = false;
  std::vector<std::shared_ptr<Binary>> replaced_;  // their earlier answers point into them
};

}  // namespace

std::unique_ptr<Image> binary_image(BinaryName name, const SymbolOptions& options,
                                    PlaceOrigin origin) {
  return std::make_unique<BinaryImage>(std::move(name), options, origin);
}

}  // namespace flamekit::sampling
