#include "formats/traces/ctf/folder.h"

#include <algorithm>
#include <cerrno>

#include "base/bytes.h"
#include "io/file.h"
#include "io/folder_entries.h"

namespace flamekit::ctf {
namespace {

constexpr uint32_t kMetadataMagic = 0x75d11d57;
constexpr size_t kTellingBytes = 64;

// CTF 2 is a series of JSON objects, each after a record separator.
bool starts_like_fragments(std::string_view head) {
  const size_t first = head.find_first_not_of(" \t\r\n", 1);
  return head.starts_with('\x1e') && first != std::string_view::npos && head[first] == '{';
}

bool starts_with_magic(std::string_view head, uint32_t magic) {
  if (head.size() < sizeof magic) return false;
  const auto first = ByteReader(head).read<uint32_t>();
  return first == magic || first == with_bytes_reversed(magic);
}

// The size of a packet's header, if CTF 2 follows it. Its version may say 1.8 all the same.
std::optional<size_t> header_before_fragments(std::string_view head) {
  constexpr size_t kHeaderSizes[] = {37, 44};  // CTF 1.8's, and that of a draft for CTF 2
  if (!starts_with_magic(head, kMetadataMagic)) return std::nullopt;
  for (const size_t size : kHeaderSizes) {
    if (head.size() > size && starts_like_fragments(head.substr(size))) return size;
  }
  return std::nullopt;
}

}  // namespace

bool starts_like_metadata(std::string_view head) {
  return head.starts_with("/* CTF 1") || starts_like_fragments(head) ||
         starts_with_magic(head, kMetadataMagic);
}

bool is_version_2(const Path& trace) {
  const std::string head = first_bytes(trace / kMetadataFile, kTellingBytes);
  return starts_like_fragments(head) || header_before_fragments(head);
}

std::optional<std::string> unwrap_version_2(const Path& trace) {
  constexpr size_t kContentSizeOffset = 24;  // which the packet's size follows; both count bits
  const Path file = trace / kMetadataFile;
  const std::optional<size_t> header = header_before_fragments(first_bytes(file, kTellingBytes));
  if (!header) return std::nullopt;
  const std::string bytes = first_bytes(file, file_size(file));
  std::string text;
  for (std::string_view rest = bytes;
       rest.size() >= *header && starts_with_magic(rest, kMetadataMagic);) {
    const auto bytes_at = [&](size_t offset) -> size_t {
      const auto bits = ByteReader(rest.substr(offset)).read<uint32_t>();
      return (ByteReader(rest).read<uint32_t>() == kMetadataMagic ? bits
                                                                  : with_bytes_reversed(bits)) /
             8;
    };
    const size_t content = bytes_at(kContentSizeOffset);
    const size_t size = bytes_at(kContentSizeOffset + 4);
    if (content < *header || size < content) break;
    text += rest.substr(*header, content - *header);
    rest.remove_prefix(std::min(size, rest.size()));
  }
  return text;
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
  std::error_code error;
  const auto entries = entries_in(folder, error);
  if (error) {
    errno = error.value();
    throw_system_error(folder.string(), "list");
  }
  return {entries.begin(), entries.end()};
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
