#include "io/block_reader.h"

#include <algorithm>

namespace flamekit {

void Block::reserve(size_t capacity) {
  if (capacity <= capacity_) return;
  std::unique_ptr<char[]> larger(new char[capacity]);
  std::copy_n(bytes_.get(), size_, larger.get());
  bytes_ = std::move(larger);
  capacity_ = capacity;
}

bool BlockReader::next(Block& block) {
  if (has_ended_) return false;
  size_t wanted = input_.room_for_record(0, std::max(block_bytes_, 2 * carried_.size()));
  block.size_ = 0;
  block.reserve(wanted);
  block.size_ = carried_.copy(block.bytes_.get(), carried_.size());

  for (;; wanted = input_.room_for_record(wanted, 2 * wanted)) {
    block.reserve(wanted);
    block.size_ += input_.read({block.bytes_.get() + block.size_, wanted - block.size_});
    has_ended_ = block.size_ < wanted;
    if (has_ended_ || !splitter_) break;

    const std::string_view text = block.text();
    const size_t whole = splitter_(text.substr(0, text.rfind('\n') + 1));
    if (whole > 0) {
      carried_ = text.substr(whole);
      block.size_ = whole;
      break;
    }
  }
  block.is_last_ = has_ended_;
  block.is_cut_off_ = has_ended_ && input_.fault().has_value();
  return true;
}

}  // namespace flamekit
