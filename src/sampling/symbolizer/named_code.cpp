#include "sampling/symbolizer/named_code.h"

namespace flamekit::sampling {
namespace {

// Its places number the frames that it was told of.
class NamedImage final : public Image {
 public:
  NamedImage(std::string module, FrameKind kind, SymbolKind symbols)
      : Image(std::move(module), kind), symbols_(symbols) {}

  uint64_t place_of(const SourceFrame& frame) {
    return index_of(entries_.intern(
        {texts_.intern(frame.symbol), texts_.intern(frame.file), frame.first_line, frame.line}));
  }

  FrameInfo describe(uint64_t /*place*/) const override {
    FrameInfo info = Image::describe(0);
    info.symbol_kind = symbols_;
    return info;
  }

  SourceFrames frames_at(uint64_t place, bool /*with_lines*/) override {
    const Entry& entry = entries_[id_at<EntryId>(place)];
    return {{texts_[entry.symbol], texts_[entry.file], entry.first_line, entry.line}};
  }

 private:
  enum class EntryId : uint32_t {};
  struct Entry {
    StringId symbol;
    StringId file;
    uint32_t first_line;
    uint32_t line;

    auto key() const { return std::tie(symbol, file, first_line, line); }
    bool operator==(const Entry&) const = default;
  };

  SymbolKind symbols_;
  StringTable texts_;
  Dictionary<EntryId, Entry> entries_;
};

}  // namespace

FrameId NamedCode::locate(std::string_view module, const SourceFrame& frame, FrameKind kind,
                          SymbolKind symbols) {
  const auto [entry, is_new] = images_.try_emplace(std::tuple(std::string(module), kind, symbols));
  if (is_new) {
    entry.value() =
        locations_.add_image(std::make_unique<NamedImage>(std::string(module), kind, symbols));
  }
  auto& image = static_cast<NamedImage&>(locations_.image(entry->second));
  return locations_.intern({entry->second, image.place_of(frame)});
}

}  // namespace flamekit::sampling
