#include "formats/native/gperftools/memory_map.h"

#include "base/module_kind.h"
#include "base/text.h"
#include "formats/shared/frames/mapped_code.h"
#include "symbols/binary.h"

namespace flamekit::gperftools {
namespace {

// The map has no build ids. But a system's file with the inode that was mapped is the one that ran.
std::string packaged_build_id(const std::string& path, std::optional<uint64_t> inode) {
  const std::optional<FileStatus> status = is_packaged(path) ? status_of(path) : std::nullopt;
  if (!status || status->number.inode != inode) return "";
  const FoundBinary found = find_binary({.path = path, .is_from_this_machine = true}, {});
  return found.binary != nullptr ? std::string(found.binary->build_id()) : "";
}

}  // namespace

MemoryMap::MemoryMap(std::string_view text) {
  std::string_view build;
  while (!text.empty()) {
    std::string_view line = trim(take_line(text));
    if (take_prefix(line, "build=")) {
      build = line;
    } else {
      add_line(line, build);
    }
  }
  std::ranges::stable_sort(regions_, {}, [](const Region& region) { return region.mapping.start; });
}

// `55d5dfc7b000-55d5dfc7c000 r-xp 00001000 08:01 11052116    $build/server`
void MemoryMap::add_line(std::string_view line, std::string_view build) {
  std::string_view range = take_word(line);
  const auto start = parse_integer<uint64_t>(take_until(range, '-'), 16);
  const auto end = parse_integer<uint64_t>(range, 16);
  const bool is_code = contains(take_word(line), "x");
  const auto offset = parse_integer<uint64_t>(take_word(line), 16);
  take_word(line);  // device
  const auto inode = parse_integer<uint64_t>(take_word(line));
  std::string_view path = trim(line);
  if (!start || !end || !offset || path.empty()) return;
  const std::string_view folder = !build.empty() && take_prefix(path, "$build") ? build : "";
  Region& region =
      regions_.emplace_back(Region{{*start, *end, *offset}, std::string(folder).append(path)});
  if (is_code) region.build_id = packaged_build_id(region.path, inode);
}

FrameInfo MemoryMap::frame_at(uint64_t address) const {
  const auto after =
      std::partition_point(regions_.begin(), regions_.end(),
                           [&](const Region& region) { return region.mapping.start <= address; });
  if (after == regions_.begin() || !holds(after[-1].mapping, address)) return {.address = address};
  return {.module = after[-1].path,
          .address = address,
          .build_id = after[-1].build_id,
          .mapping = after[-1].mapping};
}

}  // namespace flamekit::gperftools
