// How much one input may ask for. Each limit lies far above what profilers write, so that passing
// it shows a broken or hostile file early, before time or memory runs out.
#pragma once

#include <cstdint>
#include <string_view>

namespace flamekit {

// Each `check_` function throws a ContentError that names the flag which raises its limit.
struct Limits {
  // Takes `NAME=AMOUNT`, such as `record=1G`. Throws UsageError.
  void set(std::string_view assignment);

  // For a line, the lines of one stack, or a record, which has not ended after `held` bytes.
  void check_record(uint64_t held, uint64_t offset) const;
  void check_name(std::string_view text) const;
  void check_depth(uint64_t frames) const;

  // Large files are welcome, so this refuses only what also grows as no profile does.
  void check_unpacked(uint64_t packed_bytes, uint64_t unpacked_bytes) const;

  uint64_t record = uint64_t{256} << 20;
  uint64_t name = uint64_t{1} << 20;
  uint64_t depth = uint64_t{1} << 20;
  uint64_t unpacked = uint64_t{256} << 20;
};

}  // namespace flamekit
