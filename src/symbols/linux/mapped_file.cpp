#include "symbols/linux/mapped_file.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/hash.h"

namespace flamekit {
namespace {

size_t page_size() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

// A page of zeros follows the file, and ends any string whose own end is overwritten.
size_t room_for(size_t size) { return size + page_size(); }

char* map_pages(char* place, size_t size, int flags, int descriptor = -1) {
  void* const pages =
      mmap(place, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE | flags, descriptor, 0);
  return pages != MAP_FAILED ? static_cast<char*>(pages) : nullptr;  // NOLINT(*-no-int-to-ptr)
}

}  // namespace

std::unique_ptr<MappedFile> MappedFile::map(File file) {
  const std::optional<FileStatus> status = status_of(file);
  char* const room = status ? map_pages(nullptr, room_for(status->size), MAP_ANONYMOUS) : nullptr;
  if (room == nullptr) return nullptr;
  std::unique_ptr<MappedFile> mapped(
      new MappedFile(std::move(file), *status, {room, status->size}));
  if (map_pages(room, status->size, MAP_FIXED, mapped->file_.descriptor()) == nullptr) {
    return nullptr;
  }
  return mapped;
}

MappedFile::~MappedFile() { munmap(bytes_.data(), room_for(bytes_.size())); }

// Truncating a file takes away even the pages of a private mapping that were written to, so the
// copy needs pages that have nothing to do with the file.
bool MappedFile::read_in_place(FileRange pages) {
  char* const start = bytes_.data() + pages.offset;
  if (map_pages(start, pages.size, MAP_ANONYMOUS | MAP_FIXED | MAP_POPULATE) == nullptr) {
    return false;
  }
  return pread(file_.descriptor(), start, pages.size, static_cast<off_t>(pages.offset)) ==
         static_cast<ssize_t>(pages.size);
}

bool MappedFile::copy(const std::vector<FileRange>& ranges) {
  const uint64_t page = page_size();
  for (const auto& [offset, size] : ranges) {
    if (is_copied() || has_changed_ || offset >= bytes_.size() || size == 0) continue;
    const uint64_t start = offset / page * page;
    const uint64_t end = offset + std::min<uint64_t>(size, bytes_.size() - offset);
    const FileRange pages{
        start, std::min<uint64_t>((end + page - 1) / page * page, bytes_.size()) - start};
    has_changed_ = !read_in_place(pages);
    if (!has_changed_) copies_.push_back({pages, hash_text({&bytes_[start], pages.size})});
  }
  return !has_changed();
}

void MappedFile::copy_all() {
  has_changed_ = has_changed_ || !read_in_place({0, bytes_.size()});
  if (!has_changed()) file_ = File();
}

bool MappedFile::still_holds_copies() const {
  return std::ranges::all_of(copies_, [&](const Copy& copied) {
    return hash_text(file_.read_at(copied.range.offset, copied.range.size)) == copied.hash;
  });
}

bool MappedFile::has_changed() {
  if (has_changed_ || is_copied()) return has_changed_;
  const FileStatus now = status_of(file_).value_or(FileStatus());
  // Renaming or deleting a file touches it too, and `cp -p` may restore all else.
  has_changed_ = now.size != status_.size || now.modified != status_.modified ||
                 (now.touched != status_.touched && !still_holds_copies());
  status_.touched = now.touched;
  return has_changed_;
}

}  // namespace flamekit
