#include "symbols/objdump.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"
#include "io/named_file.h"
#include "io/process.h"
#include "io/scratch_folder.h"

namespace flamekit {
namespace {

std::optional<uint64_t> hex_address(std::string_view word) {
  return take_prefix(word, "0x") ? parse_integer<uint64_t>(word, 16) : std::nullopt;
}

// Of x86, arm64, RISC-V, POWER and s390. x86's bit tests and their kin only look like one.
bool is_branch(std::string_view mnemonic) {
  return starts_with_any(mnemonic, {"j", "b", "call", "loop", "cb", "tbz", "tbnz", "xbegin"}) &&
         !starts_with_any(mnemonic, {"bt", "blend", "bextr", "brk"});
}

// The two spell it `jne    0x1139` and `jne\t0x1139 <.text+0x10>`.
SpelledInstruction parse_instruction(uint64_t address, std::string_view line) {
  std::vector<std::string_view> words;
  SpelledInstruction spelled{address};
  for (std::string_view word; !(word = take_word(line)).empty() && word != "//";) {
    if (word == "#") {
      spelled.reference = hex_address(take_word(line));
      break;
    }
    if (word.starts_with('<') && !words.empty()) continue;
    words.push_back(word);
  }
  if (words.size() > 1 && std::any_of(words.begin(), words.end() - 1, is_branch)) {
    std::string_view& operands = words.back();
    const size_t start = operands.rfind(',') + 1;
    spelled.branch = hex_address(operands.substr(start));
    if (spelled.branch) operands.remove_suffix(operands.size() - start);
  }
  if (words.empty()) return spelled;
  spelled.text = words.size() == 1 ? std::string(words.front())
                                   : fmt::format("{:<7} {}", words.front(),
                                                 join(std::span(words).subspan(1), " "));
  return spelled;
}

std::vector<std::string> find_disassemblers(const SymbolOptions& options) {
  std::vector<std::string> programs;
  if (contains(options.objdump, "/")) return {options.objdump};
  for (const std::string_view name : options.objdump.empty()
                                         ? split("objdump llvm-objdump", " ")
                                         : std::vector<std::string_view>{options.objdump}) {
    if (auto path = find_program(name)) programs.push_back(*std::move(path));
  }
  if (!programs.empty()) return programs;
  if (!options.objdump.empty())
    throw Error(fmt::format("--objdump: {} is not on PATH; pass its whole path", options.objdump));
  throw Error(
      "objdump is not on PATH; install binutils or LLVM, as with `apt install binutils`, or pass "
      "--objdump with its path");
}

}  // namespace

std::vector<SpelledInstruction> parse_objdump(std::string_view output) {
  std::vector<SpelledInstruction> instructions;
  while (!output.empty()) {
    std::string_view line = take_line(output);
    const auto address = parse_integer<uint64_t>(trim(take_until(line, ':')), 16);
    if (address && !trim(line).empty()) instructions.push_back(parse_instruction(*address, line));
  }
  std::ranges::stable_sort(instructions, {}, &SpelledInstruction::address);
  return instructions;
}

// objdump gets a file with nothing but these functions. Given the binary, it would take seconds to
// read all its symbols and lines, and might find another build at that path by then.
std::vector<SpelledInstruction> run_objdump(Binary& binary, std::span<const SymbolRange> functions,
                                            const SymbolOptions& options) {
  std::string complaint;
  for (const std::string& program : find_disassemblers(options)) {
    const ScratchFolder folder(temporary_folder());
    const std::string code = folder.path() / "code";
    const OutputFiles files{folder.path() / "output", folder.path() / "messages"};
    binary.save_code(functions, create_private(code));
    std::vector<std::string> command{program, "-d", "-z", "--no-show-raw-insn", code};
    if (options.has_intel_syntax && binary.is_x86()) command.insert(command.end(), {"-M", "intel"});
    const int status = Process(command, files, Environment::of_this_process()).wait();
    auto instructions = parse_objdump(read_named_file(files.standard_output));
    if (status == 0 && !instructions.empty()) return instructions;
    const std::string messages = read_named_file(files.standard_error);
    std::string_view rest = messages;
    const std::string_view first = trim(take_line(rest));
    complaint = first.empty() ? fmt::format("{} printed no instructions", base_name(program))
                              : std::string(first);
  }
  throw Error(complaint +
              "; for another processor's code, install LLVM, or pass --objdump with one that knows "
              "it");
}

}  // namespace flamekit
