#include "symbols/linux/debug_files.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "io/input.h"
#include "io/process.h"
#include "symbols/build_id.h"

namespace flamekit {
namespace {

constexpr std::string_view kDebugFolder = "/usr/lib/debug";

std::string build_id_path(const std::string& build_id) {
  return "/.build-id/" + build_id.substr(0, 2) + "/" + build_id.substr(2);
}

std::unique_ptr<ElfFile> open_build(const std::string& path, std::string_view build_id) {
  std::unique_ptr<ElfFile> file = ElfFile::open(path);
  if (file == nullptr || file->is_cut()) return nullptr;
  return is_same_build(file->build_id(), build_id) ? std::move(file) : nullptr;
}

// `kind` is "executable" or "debuginfo". The client keeps a cache, and prints the file's path.
std::unique_ptr<ElfFile> ask_debuginfod(const std::string& kind, const std::string& build_id) {
  const std::optional<std::string> client = find_program("debuginfod-find");
  if (!client) {
    throw Error("--debuginfod needs the program debuginfod-find; install the package debuginfod");
  }
  Process query({*client, kind, build_id});
  const std::string output = query.read_all();
  std::string_view lines = output;
  return query.wait() == 0 ? open_build(std::string(take_line(lines)), build_id) : nullptr;
}

std::unique_ptr<ElfFile> find_by_build_id(const std::string& build_id,
                                          const std::vector<std::string>& roots) {
  std::vector<std::string> paths;
  for (const std::string& root : roots) {
    paths.push_back(root + std::string(kDebugFolder) + build_id_path(build_id) + ".debug");
    if (!root.empty()) paths.push_back(root + build_id_path(build_id) + ".debug");
  }
  paths.push_back(perf_cache_folder() + build_id_path(build_id) + "/debug");
  for (const std::string& path : paths) {
    if (auto file = open_build(path, build_id)) return file;
  }
  return nullptr;
}

bool has_checksum(const ElfFile& file, uint32_t checksum) {
  size_t size = 0;
  const char* bytes = elf_rawfile(file.handle(), &size);
  return bytes != nullptr && libdeflate_crc32(0, bytes, size) == checksum;
}

std::unique_ptr<ElfFile> find_by_debug_link(const BinaryName& name, const ElfFile& binary,
                                            const std::vector<std::string>& roots) {
  GElf_Word checksum = 0;
  const char* link = dwelf_elf_gnu_debuglink(binary.handle(), &checksum);
  if (link == nullptr) return nullptr;
  const std::string home = std::filesystem::path(name.path).parent_path();
  std::vector<std::string> folders{std::filesystem::path(binary.path()).parent_path()};
  for (const std::string& root : roots) {
    folders.insert(folders.end(), {root + home, root + home + "/.debug",
                                   root + std::string(kDebugFolder).append(home)});
  }
  for (const std::string& folder : folders) {
    const std::string path = folder + "/" + link;
    std::unique_ptr<ElfFile> file = path == binary.path() ? nullptr : ElfFile::open(path);
    if (file == nullptr || file->is_cut()) continue;
    if (binary.build_id().empty() ? has_checksum(*file, checksum)
                                  : file->build_id() == binary.build_id()) {
      return file;
    }
  }
  return nullptr;
}

// The folders that stand for `/`, most likely first.
std::vector<std::string> roots_for(const BinaryName& name, const SymbolOptions& options) {
  std::vector<std::string> roots;
  if (!options.symfs.empty()) roots.push_back(options.symfs);
  if (!name.root.empty()) roots.push_back(name.root);
  roots.emplace_back();
  return roots;
}

}  // namespace

std::unique_ptr<ElfFile> find_copy(const BinaryName& name, const SymbolOptions& options) {
  if (!is_valid_build_id(name.build_id)) return nullptr;
  // Old releases of perf keep the file itself where new ones keep a folder.
  for (const char* file : {"/elf", "/vdso", ""}) {
    const std::string path = perf_cache_folder() + build_id_path(name.build_id) + file;
    if (auto copy = open_build(path, name.build_id)) return copy;
  }
  return options.debuginfod ? ask_debuginfod("executable", name.build_id) : nullptr;
}

std::unique_ptr<ElfFile> find_debug_file(const BinaryName& name, const ElfFile* binary,
                                         const SymbolOptions& options) {
  const std::string& build_id = binary != nullptr ? binary->build_id() : name.build_id;
  const std::vector<std::string> roots = roots_for(name, options);
  const bool has_id = is_valid_build_id(build_id);
  std::unique_ptr<ElfFile> file = has_id ? find_by_build_id(build_id, roots) : nullptr;
  if (file == nullptr && binary != nullptr) file = find_by_debug_link(name, *binary, roots);
  if (file == nullptr && has_id && options.debuginfod) file = ask_debuginfod("debuginfo", build_id);
  return file;
}

// The link is a path, a zero byte and a build id.
std::unique_ptr<ElfFile> find_shared_dwarf(const BinaryName& name, const ElfFile& debug_file,
                                           const SymbolOptions& options) {
  const ElfSection* section = debug_file.section(".gnu_debugaltlink");
  std::string_view link = section != nullptr ? section->bytes() : "";
  const std::filesystem::path path = take_until(link, '\0');
  const std::string build_id = to_hex(link);
  if (!is_valid_build_id(build_id)) return nullptr;
  const std::vector<std::string> roots = roots_for(name, options);
  if (auto file = find_by_build_id(build_id, roots)) return file;
  if (path.is_relative()) {
    std::error_code gone;
    return open_build(std::filesystem::canonical(debug_file.path(), gone).parent_path() / path,
                      build_id);
  }
  for (const std::string& root : roots) {
    if (auto file = open_build(root + path.native(), build_id)) return file;
  }
  return nullptr;
}

std::unique_ptr<ElfFile> unpack_mini_debug_info(const ElfFile& binary) {
  const ElfSection* packed = binary.section(".gnu_debugdata");
  if (packed == nullptr) return nullptr;
  return ElfFile::from_bytes(
      Input::from_bytes(std::string(packed->bytes()), binary.path()).read_all());
}

}  // namespace flamekit
