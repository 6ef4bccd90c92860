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

void PerfMap::add(std::string text) {
  // The JIT may be in the middle of writing its last line.
  text.resize(text.rfind('\n') + 1);
  if (text.empty()) return;
  size_ += text.size();
  std::string_view lines = texts_.emplace_back(std::move(text));
  while (!lines.empty()) {
    std::string_view line = take_line(lines);
    const std::optional<uint64_t> start = take_hex(line);
    const std::optional<uint64_t> size = take_hex(line);
    if (start && size) names_.assign(*start, *start + *size, trim(line));
  }
}

std::string_view PerfMap::tail() const {
  constexpr size_t kBytes = 4096;
  const std::string_view last = texts_.empty() ? std::string_view() : texts_.back();
  return last.substr(last.size() - std::min(last.size(), kBytes));
}

std::string_view PerfMap::name_at(uint64_t address) const {
  const std::string_view* name = names_.find(address);
  return name != nullptr ? *name : std::string_view();
}

}  // namespace flamekit
