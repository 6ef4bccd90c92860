#include "io/byte_stream.h"

namespace flamekit {

void ByteStream::refill(uint64_t size) {
  if (has_ended_) return;
  size_t filled = window_.size();
  if (filled > 0) std::memmove(buffer_.data(), window_.data(), filled);
  while (filled < size && !has_ended_) {
    buffer_.resize(
        input_.room_for_record(filled, std::max({buffer_.size(), block_bytes_, 2 * filled})));
    filled += input_.read(std::span(buffer_).subspan(filled));
    has_ended_ = filled < buffer_.size();
  }
  window_ = {buffer_.data(), filled};
}

}  // namespace flamekit
