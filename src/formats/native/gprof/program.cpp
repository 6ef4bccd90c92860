#include "formats/native/gprof/program.h"

#include <filesystem>

#include "io/folder_entries.h"

namespace flamekit::gprof {
namespace {

namespace fs = std::filesystem;

constexpr Reason kNoProgram{Severity::warning, "gmon-no-program",
                            "functions have no names, as a gmon.out holds only addresses",
                            "name the program that wrote it too: flamekit ./program gmon.out"};
constexpr Reason kUnreadProgram{
    Severity::warning, "gmon-unread-program",
    "functions have no names, as flamekit takes them only from an ELF file that is not stripped, "
    "and only on Linux",
    "read gprof's report instead: gprof ./program gmon.out | flamekit"};
constexpr Reason kOtherProgram{
    Severity::warning, "gmon-other-program",
    "the names may be wrong, as the program's code does not end where the profile's does",
    "name the very build that wrote it, or run the program again"};
constexpr Reason kFoundProgram{Severity::note, "gmon-found-program",
                               "took the names from the program that fits the profile", ""};

std::shared_ptr<Binary> open_program(const std::string& path, SymbolOptions options) {
  options.symfs.clear();  // or a file of the same name there would be taken instead
  return find_binary({.path = path, .is_from_this_machine = true}, options).binary;
}

// The C library samples up to the symbol `etext`, rounded up to a whole bin. Other runtimes may not
// have that symbol, and then nothing tells.
std::optional<bool> fits(Binary& binary, const GmonFile& file) {
  constexpr uint64_t kWidestBin = 8;
  const std::optional<SymbolRange> end = binary.find_symbol("etext");
  if (!end || file.histograms.size() != 1) return std::nullopt;
  return file.histograms.front().high - end->address < kWidestBin;
}

// Copies of one build count as one.
Program find_in_folder(const fs::path& folder, const GmonFile& file) {
  Program found;
  std::error_code error;
  for (const fs::directory_entry& entry : entries_in(folder)) {
    if ((entry.status(error).permissions() & fs::perms::owner_exec) == fs::perms::none) continue;
    Program program{entry.path(), open_program(entry.path(), {})};
    if (program.binary == nullptr || fits(*program.binary, file) != true) continue;
    const std::string_view build = program.binary->build_id();
    if (found.binary != nullptr && (build.empty() || build != found.binary->build_id())) return {};
    if (found.binary == nullptr) found = std::move(program);
  }
  return found;
}

Program open_named_program(const std::string& path, ReadContext& context, const GmonFile& file) {
  Program program{path, open_program(path, context.options.symbols)};
  if (program.binary == nullptr || program.binary->function_starts().empty()) {
    context.diagnostics.report(kUnreadProgram, {}, path);
    return {};
  }
  if (fits(*program.binary, file) == false) context.diagnostics.report(kOtherProgram, {}, path);
  return program;
}

}  // namespace

Program find_program(ReadContext& context, const GmonFile& file) {
  const SymbolOptions& options = context.options.symbols;
  if (!options.program.empty()) return open_named_program(options.program, context, file);

  Program program = options.symfs.empty() ? Program() : find_in_folder(options.symfs, file);
  std::error_code missing;
  if (const fs::path path = context.input.name();
      program.binary == nullptr && fs::is_regular_file(path, missing)) {
    program = find_in_folder(path.has_parent_path() ? path.parent_path() : ".", file);
  }
  context.diagnostics.report(program.binary != nullptr ? kFoundProgram : kNoProgram, {},
                             program.path);
  return program;
}

}  // namespace flamekit::gprof
