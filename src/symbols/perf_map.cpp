#include "symbols/perf_map.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit {
namespace {

std::optional<uint64_t> take_hex(std::string_view& line) {
  std::string_view word = take_word(line);
  take_prefix(word, "0x");
  return parse_integer<uint64_t>(word, 16);
}

}  // namespace

std::string perf_map_path(int32_t pid) { return fmt::format("/tmp/perf-{}.map", pid); }

PerfMap::PerfMap(std::string text) : text_(std::move(text)) {
  // The JIT may be in the middle of writing its last line.
  std::string_view lines = std::string_view(text_).substr(0, text_.rfind('\n') + 1);
  while (!lines.empty()) {
    std::string_view line = take_line(lines);
    const std::optional<uint64_t> start = take_hex(line);
    const std::optional<uint64_t> size = take_hex(line);
    if (start && size) names_.assign(*start, *start + *size, trim(line));
  }
}

std::string_view PerfMap::name_at(uint64_t address) const {
  const std::string_view* name = names_.find(address);
  return name != nullptr ? *name : std::string_view();
}

}  // namespace flamekit
