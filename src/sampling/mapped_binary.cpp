#include "sampling/mapped_binary.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit::sampling {
namespace {

// overlayfs and btrfs may give a mapping another device than its file has, and then inodes prove
// nothing.
bool is_other_file(FileNumber mapped, FileNumber found) {
  return mapped.inode != 0 && mapped.inode != found.inode &&
         mapped.major_device == found.major_device && mapped.minor_device == found.minor_device;
}

// Holds the file that is at the path now against the mapping.
void check_file(const MapRecord& record, const Machine& machine, MappedBinary& binary) {
  BinaryName& name = binary.name;
  const std::optional<FileStatus> status = status_of(name.root + name.path);
  // A file that has gone, or was written after the recording, says nothing about the build id.
  if (!status || (machine.dates.file && status->written() > machine.dates.file->modified)) return;

  // But perf takes the ids that it lists from whatever is at each path when it stops.
  const Date written = status->written();
  if ((record.made && written > record.made->latest) ||
      (name.build_id.empty() && is_other_file(record.file, status->number))) {
    return name.disown_path();
  }
  name.unchanged_since = written;
  if (record.made && written > record.made->earliest) binary.doubt = written;
}

std::string key_of(const MapRecord& record, const MappedBinary& binary) {
  const BinaryName& name = binary.name;
  std::string key = name.build_id.empty()
                        ? fmt::format("{}\n{}\n{} {}", name.path, name.root, record.file.inode,
                                      name.unchanged_since.value_or(0))
                        : fmt::format("{}\n{}", name.path, name.build_id);
  // Each run that is in doubt is judged by itself.
  if (binary.doubt) key += fmt::format("\n{}", record.made.value_or(DateRange()).earliest);
  return key;
}

}  // namespace

MappedBinary identify_binary(const MapRecord& record, const ProcessHome& home,
                             const Machine& machine) {
  std::string_view path = record.path;
  const bool is_deleted = take_suffix(path, " (deleted)");
  // Without a build id, no file at the path is taken unless `check_file` gives it a date.
  MappedBinary binary{{.path = std::string(path),
                       .build_id = record.build_id,
                       .root = home.root,
                       .other_path = record.other_path,
                       .is_from_this_machine = machine.is_this_one(),
                       .unchanged_since = INT64_MIN}};
  // The process may have changed its root since it mapped one of our files.
  if (!home.root.empty() &&
      status_of(binary.name.path).value_or(FileStatus()).number == record.file &&
      record.file.inode != 0)
    binary.name.root.clear();
  if (record.build_id.empty()) {
    binary.name.build_id = machine.build_id_of(record.path);
    if (!is_deleted && binary.name.is_from_this_machine) check_file(record, machine, binary);
  }
  binary.key = key_of(record, binary);
  return binary;
}

}  // namespace flamekit::sampling
