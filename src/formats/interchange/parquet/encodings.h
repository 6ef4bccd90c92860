// How a page's levels and values become bytes, as parquet-format's Encodings.md has it.
//
// The format lets a writer choose how many bits a packed number takes. Here that is always whole
// bytes: zstd then finds a stack that repeats, which it cannot at shifting bit offsets.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace flamekit::parquet {

enum class Encoding : int32_t { plain = 0, rle = 3, delta_binary_packed = 5, rle_dictionary = 8 };

void append_varint(std::string& out, uint64_t number);
void append_zigzag(std::string& out, int64_t number);

// The repetition or definition levels of one page. The schema is shallow, so each is a single bit.
class Levels {
 public:
  void add(bool level, size_t count) {
    if (count == 0) return;
    if (level != level_) end_run();
    level_ = level;
    run_size_ += count;
  }

  // Appends them as `Encoding::rle`, and starts afresh.
  void move_to(std::string& out);

 private:
  void end_run();

  std::string runs_;
  bool level_ = false;
  size_t run_size_ = 0;
};

// `Encoding::plain`.
void append_booleans(std::string& out, const std::vector<bool>& values);

// `Encoding::rle_dictionary`.
void append_indices(std::string& out, std::span<const uint32_t> indices);

// `Encoding::delta_binary_packed`.
void append_deltas(std::string& out, std::span<const int64_t> values);

}  // namespace flamekit::parquet
