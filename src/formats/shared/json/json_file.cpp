#include "formats/shared/json/json_file.h"

namespace flamekit {

JsonFile::JsonFile(Input& input, size_t window_bytes) : input_(input), window_bytes_(window_bytes) {
  const size_t most_held = 8 * window_bytes;
  if (input.peek(most_held).size() < most_held) {
    kept_.push_back(input.read_all());
  } else {
    file_ = &input.as_file();
    start_ = input.position();
  }
}

std::optional<std::string_view> JsonFile::text() const {
  if (file_ != nullptr) return std::nullopt;
  return kept_.front();
}

JsonStream JsonFile::stream_from(uint64_t offset) const {
  auto fill = [file = file_, position = start_ + offset](std::span<char> buffer) mutable {
    const size_t count = file->read_at(position, buffer);
    position += count;
    return count;
  };
  return {std::move(fill), offset, window_bytes_, input_.limits()};
}

}  // namespace flamekit
