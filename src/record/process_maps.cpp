#include "record/process_maps.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "base/text.h"

namespace flamekit {
namespace {

uint64_t take_hex_field(std::string_view& text, char separator) {
  return parse_integer<uint64_t>(take_until(text, separator), 16).value_or(0);
}

// A file that was replaced while it ran can still be had through /proc.
std::string path_through_proc(pid_t pid, const sampling::MapRecord& map) {
  std::string mapped =
      fmt::format("/proc/{}/map_files/{:x}-{:x}", pid, map.start, map.start + map.size);
  if (access(mapped.c_str(), R_OK) == 0) return mapped;  // only for root
  const std::string program = fmt::format("/proc/{}/exe", pid);
  std::error_code gone;
  return std::filesystem::read_symlink(program, gone) == map.path ? program : "";
}

// Lines read `START-END PERMISSIONS OFFSET DEVICE INODE PATH`.
bool lists_code(std::string_view line) {
  take_word(line);
  return contains(take_word(line), "x");
}

}  // namespace

ListedCode::Changes ListedCode::update(std::string_view listing) {
  Changes changes;
  std::set<std::string, std::less<>> old = std::exchange(lines_, {});
  while (!listing.empty()) {
    const std::string_view line = take_line(listing);
    if (!lists_code(line)) continue;
    if (old.erase(*lines_.emplace(line).first) == 0) changes.added.append(line).push_back('\n');
  }
  changes.has_removed = !old.empty();
  return changes;
}

std::vector<sampling::MapRecord> code_mappings(pid_t pid, std::string_view listing) {
  std::vector<sampling::MapRecord> maps;
  while (!listing.empty()) {
    std::string_view line = take_line(listing);
    if (!lists_code(line)) continue;
    sampling::MapRecord map{.task = {pid, pid}, .start = take_hex_field(line, '-')};
    map.size = take_hex_field(line, ' ') - map.start;
    take_until(line, ' ');
    map.file_offset = take_hex_field(line, ' ');
    map.file = {static_cast<uint32_t>(take_hex_field(line, ':')),
                static_cast<uint32_t>(take_hex_field(line, ' ')),
                parse_integer<uint64_t>(take_word(line)).value_or(0)};
    map.path = trim_left(line);
    map.other_path = path_through_proc(pid, map);
    maps.push_back(std::move(map));
  }
  return maps;
}

}  // namespace flamekit
