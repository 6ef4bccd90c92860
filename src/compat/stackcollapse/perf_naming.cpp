#include "compat/stackcollapse/perf_naming.h"

#include <fmt/format.h>

#include "base/module_kind.h"
#include "base/text.h"
#include "formats/perf/perf_script/frame_text.h"
#include "names/tidy.h"

namespace flamekit::compat {
namespace {

std::string id_text(int64_t id) { return id == kUnknownTaskId ? "?" : std::to_string(id); }

// Wider than the truth: `[vdso]` passes too.
bool counts_as_kernel(std::string_view module) {
  return (module.starts_with('[') || module.ends_with("vmlinux")) && !contains(module, "unknown");
}

bool counts_as_jit(std::string_view module) {
  return contains(module, "/tmp/perf-") && module.ends_with(".map");
}

// `net/http.(*Server).Serve`
bool has_go_receiver(std::string_view symbol) {
  const size_t open = symbol.find(".(");
  return open != kNotFound && symbol.find(").", open) != kNotFound;
}

// A parenthesis that opens the symbol stays, or nothing would be left.
std::string_view before_arguments(std::string_view symbol) {
  if (has_go_receiver(symbol)) return symbol;
  size_t open = symbol.find('(', 1);
  while (open != kNotFound && symbol.substr(open).starts_with("(anonymous namespace)")) {
    open = symbol.find('(', open + 1);
  }
  return symbol.substr(0, open);
}

std::string function_name(std::string_view symbol, const PerfNaming& naming) {
  if (symbol.empty()) return " ";  // flamegraph.pl's `js` palette looks for this spelling
  std::string name(before_arguments(symbol));
  std::erase_if(name, [](char c) { return c == '"' || c == '\''; });
  if (naming.is_java && name.starts_with('L') && contains(name, "/")) name.erase(0, 1);
  return name;
}

std::string_view file_name_of(std::string_view module) {
  take_suffix(module, " (deleted)");
  return base_name(module);
}

std::string unknown_name(const FrameInfo& frame, const PerfNaming& naming) {
  const std::string_view file =
      is_unknown_module(frame.module) ? "unknown" : file_name_of(frame.module);
  return naming.shows_unknown_addresses ? fmt::format("[{} <{:x}>]", file, frame.address)
                                        : fmt::format("[{}]", file);
}

std::string_view mark_for(const FrameInfo& frame, const PerfNaming& naming) {
  if (naming.marks_kernel && counts_as_kernel(frame.module)) return "_[k]";
  if (naming.marks_jit && counts_as_jit(frame.module)) return "_[j]";
  if (naming.marks_bitcoin && !frame.inlined && contains(frame.module, "bitcoin")) return "_[b]";
  return "";
}

// Where perf knows no line it prints `module[address]`, of which all that is in brackets goes.
std::string source_suffix(const FrameInfo& frame) {
  if (!frame.file.empty()) return fmt::format(":{}:{}", frame.file, frame.line);
  if (frame.module.empty() || frame.module.starts_with('[')) return "";
  return fmt::format(":{}", file_name_of(frame.module));
}

}  // namespace

std::string perf_thread_name(const ThreadInfo& thread, const PerfNaming& naming) {
  const std::string command = replace_all(thread.name, " ", "_");
  // The script gives the idle task, thread 0, no pid even where perf prints one.
  const std::string pid = id_text(thread.tid == 0 ? kUnknownTaskId : thread.pid);
  if (naming.shows_tid) return fmt::format("{}-{}/{}", command, pid, id_text(thread.tid));
  return naming.shows_pid ? fmt::format("{}-{}", command, pid) : command;
}

std::vector<std::string> perf_frame_names(const FrameInfo& frame, const PerfNaming& naming) {
  std::vector<std::string> names;
  for (const auto symbol : split_inlined_methods(without_offset(frame.name))) {
    const bool is_unknown = symbol == kUnknownName || (symbol.empty() && frame.module.empty());
    std::string name = is_unknown ? unknown_name(frame, naming) : function_name(symbol, naming);
    // Some JITs write the marks themselves.
    const std::string_view mark = names.empty() ? mark_for(frame, naming) : "_[i]";
    if (!contains(name, mark)) name += mark;
    if (naming.shows_source_lines) name += source_suffix(frame);
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace flamekit::compat
