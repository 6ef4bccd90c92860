#include "record/linux/running_process.h"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>

#include "base/text.h"
#include "io/named_file.h"
#include "record/linux/threads.h"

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

}  // namespace

// Lines read `START-END PERMISSIONS OFFSET DEVICE INODE PATH`.
void describe_running(pid_t pid, sampling::Session& session) {
  for (const pid_t tid : threads_of(pid))
    session.tasks().rename({pid, tid}, name_of_thread(pid, tid));
  const std::string maps =
      read_named_file(fmt::format("/proc/{}/task/{}/maps", pid, live_thread_of(pid)));
  for (std::string_view lines = maps; !lines.empty();) {
    std::string_view line = take_line(lines);
    sampling::MapRecord map{.task = {pid, pid}, .start = take_hex_field(line, '-')};
    map.size = take_hex_field(line, ' ') - map.start;
    if (!contains(take_until(line, ' '), "x")) continue;
    map.file_offset = take_hex_field(line, ' ');
    take_word(line);
    take_word(line);
    map.path = trim_left(line);
    map.other_path = path_through_proc(pid, map);
    session.map(map);
  }
}

}  // namespace flamekit
