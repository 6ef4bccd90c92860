#include "compat/stackcollapse/addr2line.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>

#include "base/text.h"
#include "formats/shared/frames/code_places.h"
#include "io/process.h"
#include "names/tidy.h"

namespace flamekit::compat {
namespace {

constexpr Reason kNoAddr2line{Severity::warning, "no-addr2line",
                              "--inline has no effect, since addr2line is not on the PATH",
                              "install binutils"};
constexpr Reason kNoModule{Severity::warning, "no-module",
                           "kept perf's names for a module that is not a regular file here",
                           "run --inline on the machine that made the recording"};

using Chains = std::map<uint64_t, CallChain>;

// From the address that perf printed to the one that addr2line is asked about.
using Questions = std::map<uint64_t, uint64_t>;

// For each address, addr2line repeats it, then gives two lines for each call, innermost first.
// Addresses at which it knows no function are left out.
Chains parse_chains(std::string_view text) {
  Chains chains;
  while (const std::optional<uint64_t> address = parse_address(take_line(text))) {
    CallChain chain;
    while (!text.empty() && !text.starts_with("0x")) {
      const std::string_view function = take_line(text);
      const std::string_view position = take_line(text);
      chain.push_back({std::string(function),
                       std::string(position.substr(0, position.find(" (discriminator ")))});
    }
    std::reverse(chain.begin(), chain.end());
    if (!chain.empty() && chain.front().function != "??") chains[*address] = std::move(chain);
  }
  return chains;
}

Chains look_up(const std::string& addr2line, const std::string& module,
               const Questions& questions) {
  if (questions.empty()) return {};
  std::string addresses;
  for (const auto& [printed, asked] : questions) addresses += fmt::format("{:#x}\n", asked);
  Process process({addr2line, "--addresses", "--inlines", "--functions", "--basenames",
                   "--demangle", "-e", module},
                  addresses);
  const Chains answers = parse_chains(process.read_all());
  Chains chains;
  for (const auto& [printed, asked] : questions) {
    if (answers.contains(asked)) chains[printed] = answers.at(asked);
  }
  return chains;
}

HashMap<std::string, uint64_t> symbol_addresses(const std::string& module) {
  const std::optional<std::string> nm = find_program("nm");
  if (!nm) return {};
  HashMap<std::string, uint64_t> symbols;
  const std::string listing = Process({*nm, module}).read_all();
  for (std::string_view rest = listing; !rest.empty();) {
    std::string_view line = take_line(rest);
    const std::optional<uint64_t> address = parse_integer<uint64_t>(take_word(line), 16);
    take_word(line);  // the symbol's type
    if (address) symbols.emplace(trim(line), *address);
  }
  return symbols;
}

// Only a `symbol+0x1f` has one.
std::optional<uint64_t> offset_in_symbol(std::string_view name) {
  name.remove_prefix(without_offset(name).size());
  return take_prefix(name, "+") ? parse_address(name) : std::nullopt;
}

// perf may print where the code was loaded, which is not its address in the file. A symbol and an
// offset hold in both.
Questions by_symbol(const std::string& module, std::vector<FrameInfo> frames) {
  std::erase_if(frames, [](const FrameInfo& frame) { return !offset_in_symbol(frame.name); });
  if (frames.empty()) return {};
  const HashMap<std::string, uint64_t> symbols = symbol_addresses(module);
  Questions questions;
  for (const FrameInfo& frame : frames) {
    if (const auto symbol = symbols.find(without_offset(frame.name)); symbol != symbols.end()) {
      questions[frame.address] = symbol->second + offset_in_symbol(frame.name).value_or(0);
    }
  }
  return questions;
}

Chains resolve(const std::string& addr2line, const std::string& module,
               std::vector<FrameInfo> frames) {
  Questions as_printed;
  for (const FrameInfo& frame : frames) as_printed[frame.address] = frame.address;
  Chains chains = look_up(addr2line, module, as_printed);
  std::erase_if(frames, [&](const FrameInfo& frame) { return chains.contains(frame.address); });
  chains.merge(look_up(addr2line, module, by_symbol(module, std::move(frames))));
  return chains;
}

// Code without a file is left out. So are addresses that perf has already expanded, whose calls
// would appear twice.
std::map<std::string_view, std::vector<FrameInfo>> frames_by_module(const Profile& profile) {
  std::set<uint64_t> expanded;
  for (const Frame& frame : profile.frames) {
    if (frame.inlined) expanded.insert(frame.address);
  }
  std::map<std::string_view, std::vector<FrameInfo>> modules;
  for (const FrameId id : ids_of(profile.frames)) {
    const FrameInfo frame = describe(profile, id);
    const bool has_file =
        !frame.module.empty() && !frame.module.starts_with('[') && !frame.module.ends_with(".map");
    if (has_file && !expanded.contains(frame.address)) modules[frame.module].push_back(frame);
  }
  return modules;
}

}  // namespace

InlinedCalls::InlinedCalls(const Profile& profile, Diagnostics& diagnostics) {
  const std::optional<std::string> addr2line = find_program("addr2line");
  if (!addr2line) {
    diagnostics.report(kNoAddr2line);
    return;
  }
  for (const auto& [module, frames] : frames_by_module(profile)) {
    if (std::error_code missing; std::filesystem::is_regular_file(module, missing)) {
      // binutils would take a relative path that starts with `-` or `@` for options.
      modules_[module] = resolve(*addr2line, std::filesystem::absolute(module), frames);
    } else {
      diagnostics.report(kNoModule, {}, module);
    }
  }
}

std::span<const SourceCall> InlinedCalls::at(const FrameInfo& frame) const {
  const auto chains = modules_.find(frame.module);
  if (chains == modules_.end() || !chains->second.contains(frame.address)) return {};
  return chains->second.at(frame.address);
}

}  // namespace flamekit::compat
