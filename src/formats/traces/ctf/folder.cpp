#include "formats/traces/ctf/folder.h"

#include <algorithm>
#include <cerrno>

#include "base/bytes.h"
#include "io/file.h"

namespace flamekit::ctf {
namespace {

bool starts_with_magic(std::string_view head, uint32_t magic) {
  if (head.size() < sizeof magic) return false;
  const auto first = ByteReader(head).read<uint32_t>();
  return first == magic || first == with_bytes_reversed(magic);
}

}  // namespace

bool starts_like_metadata(std::string_view head) {
  constexpr uint32_t kMetadataMagic = 0x75d11d57;
  // CTF 2 is a series of JSON objects, each after a record separator.
  return head.starts_with("/* CTF 1") || head.starts_with("\x1e{") ||
         starts_with_magic(head, kMetadataMagic);
}

bool starts_like_stream(std::string_view head) { return starts_with_magic(head, kStreamMagic); }

std::string first_bytes(const Path& file, size_t count) {
  std::error_code error;
  if (!is_regular_file(file, error)) return "";
  std::string bytes(count, '\0');
  bytes.resize(File::open_for_reading(file).read(bytes));
  return bytes;
}

std::vector<Path> list_folder(const Path& folder) {
  std::vector<Path> entries;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error);
       !error && entry != std::filesystem::directory_iterator(); entry.increment(error)) {
    entries.push_back(entry->path());
  }
  if (error) {
    errno = error.value();
    throw_system_error(folder.string(), "list");
  }
  std::ranges::sort(entries);
  return entries;
}

std::vector<Path> find_traces(const Path& folder) {
  std::vector<Path> traces;
  for (std::vector pending{folder}; !pending.empty();) {
    const Path next = std::move(pending.back());
    pending.pop_back();
    if (starts_like_metadata(first_bytes(next / kMetadataFile, 16))) traces.push_back(next);
    for (Path& entry : list_folder(next)) {
      std::error_code error;
      const bool is_hidden = entry.filename().string().starts_with('.');
      if (!is_hidden && is_directory(symlink_status(entry, error))) {
        pending.push_back(std::move(entry));
      }
    }
  }
  std::ranges::sort(traces);
  return traces;
}

}  // namespace flamekit::ctf
