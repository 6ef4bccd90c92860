#include "record/linux/heap/preloading.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "io/named_file.h"
#include "io/process.h"
#include "record/linux/threads.h"
#include "sampling/machine.h"
#include "symbols/linux/elf_file.h"
#include "symbols/linux/fault_guard.h"

namespace flamekit::heap {
namespace {

// Nothing for a program that the kernel loads by itself.
std::optional<std::string> loader_of(const ElfFile& program, const File& file) {
  GElf_Phdr segment{};
  for (int index = 0; gelf_getphdr(program.handle(), index, &segment) != nullptr; ++index) {
    if (segment.p_type == PT_INTERP)
      return file.read_at(segment.p_offset, std::min<uint64_t>(segment.p_filesz, PATH_MAX));
  }
  return std::nullopt;
}

std::string obstacle_in_code(const std::string& path) {
  const FaultGuard guard;
  const std::unique_ptr<ElfFile> program = ElfFile::open(path);
  const std::optional<File> file = open_named_file(path);
  if (program == nullptr || !file || base_name(path).starts_with("ld-")) return "";
  if (program->architecture() != sampling::Machine::this_one().architecture)
    return "it is built for another kind of processor; record it with a flamekit for that kind";
  const std::optional<std::string> loader = loader_of(*program, *file);
  if (!loader) return "it is linked statically, so it loads no library; link it dynamically";
  return contains(*loader, "musl") ? "it uses musl; link it with glibc" : "";
}

// Empty unless it starts with `#!`.
std::string interpreter_of(const std::string& path) {
  constexpr uint64_t kLongestLine = 256;
  const std::optional<File> file = open_named_file(path);
  const std::string start = file ? file->read_at(0, kLongestLine) : "";
  std::string_view rest = start;
  std::string_view line = take_line(rest);
  return take_prefix(line, "#!") ? std::string(take_word(line)) : "";
}

}  // namespace

Preloading::Preloading() {
  const std::filesystem::path folder =
      std::filesystem::read_symlink("/proc/self/exe").parent_path();
  const std::string path = (folder / FLAMEKIT_PRELOAD).lexically_normal();
  library_ = File(open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  if (library_.descriptor() < 0) {
    throw Error(fmt::format(
        "--heap needs {}, which cannot be read; install all of flamekit, and link to its binary "
        "rather than copy that",
        path));
  }
}

Environment Preloading::environment_with(const preload::Settings& settings) const {
  // The loader splits its list at spaces and colons, and expands `$`.
  const bool can_be_listed = library_.name().find_first_of(" :$") == std::string::npos;
  Environment environment = Environment::of_this_process();
  environment.prepend("LD_PRELOAD",
                      can_be_listed
                          ? library_.name()
                          : fmt::format("/proc/{}/fd/{}", getpid(), library_.descriptor()),
                      ':');
  environment.set(preload::kSettingsVariable,
                  {reinterpret_cast<const char*>(&settings), sizeof settings});
  // AddressSanitizer would end a program in which it does not come first.
  environment.prepend("ASAN_OPTIONS", "verify_asan_link_order=0", ':');
  return environment;
}

std::string obstacle_in_program(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return "";
  const auto privileged = [](std::string_view how) {
    return fmt::format("it {}, so the loader preloads nothing; record a plain copy of it", how);
  };
  if ((status.st_mode & S_ISUID) != 0) return privileged("is setuid");
  if ((status.st_mode & (S_ISGID | S_IXGRP)) == (S_ISGID | S_IXGRP)) return privileged("is setgid");
  if (getuid() != 0 && getxattr(path.c_str(), "security.capability", nullptr, 0) > 0)
    return privileged("has file capabilities");
  return obstacle_in_code(path);
}

std::string obstacle_in_process(pid_t pid) {
  std::error_code unknown;
  const std::string program =
      std::filesystem::read_symlink(fmt::format("/proc/{}/exe", pid), unknown);
  if (unknown) return "";
  if (std::string obstacle = obstacle_in_program(program); !obstacle.empty()) return obstacle;
  // One that has only just started has neither, as ours comes first.
  const std::string code = mappings_of(pid);
  const bool lacks_library =
      contains(code, "/libc.so") && !contains(code, base_name(FLAMEKIT_PRELOAD));
  return lacks_library ? "it was started without LD_PRELOAD, or may not read flamekit's library; "
                         "record it directly"
                       : "";
}

void refuse_unreachable(const std::string& command) {
  if (sampling::Machine::this_one().architecture == Architecture::other)
    throw Error("--heap needs an x86-64 or arm64 processor; record with heaptrack instead");
  std::string path = contains(command, "/") ? command : find_program(command).value_or("");
  if (std::string interpreter = interpreter_of(path); !interpreter.empty())
    path = std::move(interpreter);
  if (const std::string obstacle = obstacle_in_program(path); !obstacle.empty())
    throw Error(fmt::format("--heap cannot record {}: {}", path, obstacle));
}

}  // namespace flamekit::heap
