// Interned text. Id 0 is the empty string, and a view stays valid as long as its table lives.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "base/id_index.h"

namespace flamekit {

enum class StringId : uint32_t {};

class StringTable {
 public:
  StringTable();
  StringTable(StringTable&&) = default;
  StringTable& operator=(StringTable&&) = default;

  // The two share the text that there is so far.
  explicit StringTable(const StringTable& other)
      : texts_(other.texts_),
        index_(other.index_),
        pages_(other.pages_),
        stored_bytes_(other.stored_bytes_) {}

  StringId intern(std::string_view text);

  // Fills `ids`. In a large table this is much quicker than one at a time, as the waits for memory
  // overlap.
  void intern_all(std::span<const std::string_view> texts, std::span<StringId> ids);

  std::optional<StringId> find(std::string_view text) const;

  std::string_view operator[](StringId id) const { return texts_[id]; }
  size_t size() const { return texts_.size(); }
  size_t stored_bytes() const { return stored_bytes_; }

 private:
  StringId intern(std::string_view text, uint64_t hash);
  StringId store(std::string_view text);

  IdVector<StringId, std::string_view> texts_;
  IdIndex<StringId> index_;
  std::vector<std::shared_ptr<char[]>> pages_;
  char* page_cursor_ = nullptr;
  size_t page_room_ = 0;
  size_t stored_bytes_ = 0;
};

}  // namespace flamekit
