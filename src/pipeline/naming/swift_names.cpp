#include "pipeline/naming/swift_names.h"

#include "base/error.h"
#include "base/text.h"
#include "io/process.h"
#include "names/qualified_name.h"
#include "names/shorten.h"
#include "names/swift.h"

namespace flamekit {
namespace {

constexpr Reason kNoDemangler{
    Severity::note, "swift-mangled", "Swift names stay mangled",
    "install Xcode or a toolchain from swift.org, and put swift-demangle on the PATH"};
constexpr Reason kDemanglerFailed{Severity::note, "swift-demangle-failed",
                                  "Swift names stay mangled, because swift-demangle failed",
                                  "check that it runs, or pass --names raw"};

struct MangledName {
  std::string* name;
  std::string_view module;  // with its tick, in module`function
  std::string_view symbol;
};

std::vector<MangledName> find_mangled_names(std::span<std::string> all) {
  std::vector<MangledName> names;
  for (std::string& name : all) {
    std::string_view symbol = name;
    take_module(symbol);
    if (is_mangled_swift(symbol)) {
      names.push_back(
          {&name, std::string_view(name).substr(0, name.size() - symbol.size()), symbol});
    }
  }
  return names;
}

// Empty if there is no demangler.
std::vector<std::string> demangler_command(NameStyle style) {
  std::vector<std::string> command;
  if (const auto demangler = find_program("swift-demangle")) {
    command = {*demangler};
  } else if (const auto xcrun = find_program("xcrun")) {
    command = {*xcrun, "swift-demangle"};
  }
  // This is the form that Instruments shows.
  if (!command.empty() && style != NameStyle::full) command.emplace_back("--simplified");
  return command;
}

// Fails unless there is a line for each name.
std::optional<std::string> run_demangler(const std::vector<std::string>& command,
                                         const std::vector<MangledName>& names) {
  std::string input;
  for (const MangledName& name : names) input.append(name.symbol) += '\n';
  try {
    Process demangler(command, input);
    std::string output = demangler.read_all();
    const bool is_whole = static_cast<size_t>(std::ranges::count(output, '\n')) == names.size();
    if (demangler.wait() == 0 && is_whole) return output;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // the profile is still worth having
  }
}

}  // namespace

void demangle_swift(std::span<std::string> names, NameStyle style, Diagnostics& diagnostics) {
  const std::vector<MangledName> found = find_mangled_names(names);
  if (found.empty()) return;

  const std::vector<std::string> command = demangler_command(style);
  const auto output = command.empty() ? std::nullopt : run_demangler(command, found);
  if (!output) {
    diagnostics.report(command.empty() ? kNoDemangler : kDemanglerFailed);
    return;
  }
  std::string_view lines = *output;
  for (const MangledName& mangled : found) {
    const std::string_view line = take_line(lines);
    if (line.empty()) continue;
    const std::string name = std::string(mangled.module).append(line);
    *mangled.name = style == NameStyle::compact ? compact_name(name) : name;
  }
}

}  // namespace flamekit
