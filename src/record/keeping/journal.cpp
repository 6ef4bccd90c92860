#include "record/keeping/journal.h"

#include <fcntl.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "base/error.h"
#include "formats/own/flame/writer.h"
#include "io/file_status.h"
#include "record/keeping/spare_files.h"

namespace flamekit {

void Journal::add(const Profile& draft, const Diagnostics& diagnostics) {
  std::string part = flame::to_bytes(draft, draft.default_metric, diagnostics);
  if (size_ == 0) part.insert(0, flame::start_of_unfinished_file());
  if (!path().empty() && append(part)) return;
  try {
    if (!output_.empty()) return rewrite_at(std::exchange(output_, {}), part);
  } catch (const Error&) {
    // A spare file will do. The output's trouble is told when that is written.
  }
  write_spare_file(stem_, SpareFile::unfinished,
                   [&](const std::string& spare) { rewrite_at(spare, part); });
}

bool Journal::append(std::string_view part) {
  try {
    file_.write(part);
    size_ += part.size();
    return true;
  } catch (const Error&) {
    // If even this fails, a reader keeps what comes before the torn part.
    std::ignore = ftruncate(file_.descriptor(), static_cast<off_t>(size_));
    return false;
  }
}

void Journal::rewrite_at(const std::string& new_path, std::string_view part) {
  constexpr uint64_t kBlockBytes = uint64_t{1} << 20;
  const std::unique_ptr<Sink> sink = open_file_sink(new_path);
  for (uint64_t offset = 0; offset < size_; offset += kBlockBytes) {
    sink->write(file_.read_at(offset, std::min(kBlockBytes, size_ - offset)));
  }
  sink->write(part);
  sink->finish();
  File reopened(open(new_path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC), new_path);
  if (reopened.descriptor() < 0) throw_system_error(new_path, "open");
  remove();
  file_ = std::move(reopened);
  path_ = new_path;
  size_ += part.size();
}

std::string Journal::path() const {
  const std::optional<FileStatus> ours = status_of(file_);
  const std::optional<FileStatus> there = status_of(path_);
  return ours && there && ours->number == there->number ? path_ : "";
}

void Journal::remove() const {
  if (path().empty()) return;
  std::error_code ignored;
  std::filesystem::remove(std::filesystem::canonical(path_, ignored), ignored);  // not a link to it
}

}  // namespace flamekit
