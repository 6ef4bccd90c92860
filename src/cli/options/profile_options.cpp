#include "cli/options/profile_options.h"

#include <unistd.h>

#include "cli/options/filter_options.h"
#include "io/system.h"
#include "pipeline/words.h"

namespace flamekit::cli {
namespace {

std::string existing(const std::string& path) {
  if (access(path.c_str(), R_OK) != 0) throw_system_error(path, "open");
  return path;
}

}  // namespace

ProfileOptions::ProfileOptions(CommandLine& command_line, Console& console,
                               const std::string& help_on_strict) {
  declare_viewing(command_line);
  declare_filters(command_line, load_.filters);
  declare_naming(command_line);

  command_line.section("Running");
  load_.read.threads = available_cores();
  command_line.flag("-q,--quiet", "Print only errors", [&console] { console.be_quiet(); });
  command_line.flag("--strict", help_on_strict, load_.strict);
  command_line.option("--limit", "NAME=AMOUNT",
                      "Raise the limit on a record, name, depth or unpacked",
                      [this](const std::string& assignment) { load_.limits.set(assignment); });
  command_line.number("-j,--jobs", "Threads to use (default: all cores)", {1, 1024},
                      [this](double jobs) { load_.read.threads = static_cast<unsigned>(jobs); });
}

void ProfileOptions::declare_viewing(CommandLine& command_line) {
  command_line.section("Viewing");
  command_line.option("--metric", "NAME", "What to weigh by; `flamekit info` lists the metrics",
                      view_.metric);
  command_line.choice<RootBy>("--by", "Root frames", root_words(), view_.root);
  command_line.flag("--reverse", "Merge stacks from the leaf, to see who calls it", view_.reverse);
  command_line.option("--zoom", "PATH", "Show only what starts with these frames, as in main;parse",
                      view_.zoom);
}

void ProfileOptions::declare_naming(CommandLine& command_line) {
  command_line.section("Naming");
  command_line.choice<NameStyle>("--names", "Function names", name_style_words(),
                                 load_.names.style);
  command_line.flag("--mono-names", "Read Mono AOT symbols even where no module shows Mono",
                    load_.names.expects_mono);
  SymbolOptions& symbols = load_.read.symbols;
  command_line.option("--symfs", "FOLDER", "Look here first for binaries, debug files and JIT maps",
                      [&symbols](const std::string& path) { symbols.symfs = existing(path); });
  command_line.option("--kallsyms", "FILE", "A copy of the profiled machine's /proc/kallsyms",
                      [&symbols](const std::string& path) { symbols.kallsyms = existing(path); });
  command_line.flag("--debuginfod", "Fetch what is missing from the servers in DEBUGINFOD_URLS",
                    symbols.debuginfod);
  command_line.option("--objdump", "PROGRAM", "What spells out instructions (default: from PATH)",
                      symbols.objdump);
  command_line.flag("--intel", "Spell x86 instructions in Intel's syntax",
                    symbols.has_intel_syntax);
}

LoadOptions ProfileOptions::for_loading(Needs needs) const {
  LoadOptions options = load_;
  options.needs = needs;
  options.metric = view_.metric;
  options.explains = true;
  options.read.keeps_filler = options.names.style == NameStyle::raw;
  return options;
}

}  // namespace flamekit::cli
