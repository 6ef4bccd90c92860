// files.pl: the sizes of files as folded stacks, with a frame for each folder.
#include <fmt/format.h>
#include <sys/stat.h>

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "compat/scripts.h"
#include "io/file.h"
#include "io/folder_entries.h"
#include "io/output.h"
#include "model/stack_table.h"

namespace flamekit::compat {
namespace {

constexpr const char* kFilesHelp = R"(Prints the size of each file as a folded stack.

Usage: files.pl [--xdev] FOLDER... | flamegraph.pl --countname=bytes > files.svg)";

std::string path_as_stack(std::string_view path) {
  take_suffix(path, "/");
  take_prefix(path, "/");
  std::string stack(path.empty() ? kNoStackName : path);
  for (char& c : std::span(stack).first(path.size())) {
    if (!is_word(c) && c != '.' && c != '-') c = c == '/' ? ';' : '_';
  }
  return stack;
}

// In the order of their names, each folder before what it holds. Links are not followed.
void list_files(const std::string& top, bool stays_on_device, Output& output, Console& console) {
  std::optional<dev_t> device;
  for (std::vector pending{top}; !pending.empty();) {
    const std::string path = std::move(pending.back());
    pending.pop_back();
    struct stat status{};
    std::error_code error;
    if (lstat(path.c_str(), &status) != 0) {
      error.assign(errno, std::generic_category());
      if (!device) throw Error(fmt::format("{}: {}; check the path", path, error.message()));
    } else if (!stays_on_device || status.st_dev == device.value_or(status.st_dev)) {
      device = device.value_or(status.st_dev);
      output.write(fmt::format("{} {}\n", path_as_stack(path), status.st_size));
      if (!S_ISDIR(status.st_mode)) continue;
      const auto entries = entries_in(path, error);
      for (size_t i = entries.size(); i-- > 0;) pending.push_back(entries[i].path());
    }
    if (error) console.warning(fmt::format("{}: {}; it is left out", path, error.message()));
  }
}

}  // namespace

void run_files(const Arguments& arguments, Console& console) {
  CommandLine command_line("files.pl", kFilesHelp);
  Arguments folders;
  bool stays_on_device = false;
  command_line.operands("FOLDER", "Where to start", folders);
  command_line.flag("--xdev", "Leave out the file systems that are mounted below", stays_on_device);
  if (!command_line.parse(arguments)) return;
  if (folders.empty()) throw UsageError("name a folder, as in: files.pl /usr");

  Output output = Output::open(std::string(kStandardStream));
  for (const std::string& folder : folders) list_files(folder, stays_on_device, output, console);
  output.finish();
}

}  // namespace flamekit::compat
