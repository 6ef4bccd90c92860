#include "record/runtimes/python/python.h"

#include <fmt/format.h>

#include "record/runtimes/python/plumbing.h"
#include "record/runtimes/python/stack_reader.h"

namespace flamekit::runtimes::python {
namespace {

constexpr Reason kUnknownPython{
    Severity::note, "python-unknown-version",
    "a Python's version or build is unknown, so only its native frames are shown",
    "run the program with a release of CPython from 3.10 to 3.14"};

// Waits until the interpreter runs, as its data may not be mapped before, and then finds its
// layout.
class PythonProcess final : public FrameReader {
 public:
  PythonProcess(const RuntimeContext& context, const sampling::MapRecord& map,
                const Addresses& addresses, std::optional<SymbolRange> version)
      : context_(context),
        path_(map.path),
        addresses_(addresses),
        version_(version),
        interleaver_(context.session, map, is_plumbing) {}

  void add_frames(const StillThread& thread, std::vector<sampling::WalkedFrame>& frames) override {
    if (!reader_ && !is_unknown_) identify(thread.memory, frames);
    if (reader_) reader_->add_frames(thread, frames);
  }

 private:
  void identify(ProcessMemory& memory, std::span<const sampling::WalkedFrame> frames) {
    constexpr uint32_t kVersion310 = 0x030a00f0;
    const Version version{version_ ? memory.read<uint32_t>(version_->address).value_or(0)
                                   : kVersion310};
    if (const std::optional<Layout> layout = find_layout(version, memory, addresses_.runtime)) {
      reader_.emplace(*layout, addresses_, context_.session, interleaver_);
      return;
    }
    // The memory of a process that has just ended is no evidence.
    is_unknown_ = version.hex != 0 && std::ranges::any_of(frames, [&](const auto& frame) {
                    return interleaver_.is_in_interpreter(frame);
                  });
    if (!is_unknown_) return;
    context_.diagnostics.report(
        kUnknownPython, {},
        fmt::format("{} is {}.{}{}", path_, version.major_number(), version.minor_number(),
                    version.is_settled() ? "" : ", before its release"));
  }

  RuntimeContext context_;
  std::string path_;
  Addresses addresses_;
  std::optional<SymbolRange> version_;
  Interleaver interleaver_;
  std::optional<StackReader> reader_;
  bool is_unknown_ = false;
};

// An interpreter is known by what it exports, whatever its file is called: `python3`, libpython, or
// a program that has it linked in.
class Python final : public Runtime {
 public:
  explicit Python(const RuntimeContext& context) : context_(context) {}

  std::unique_ptr<FrameReader> meet(const MappedCode& code) override {
    const auto symbol = [&](std::string_view name) {
      return context_.session.find_symbol(code.map, name);
    };
    if (!symbol("Py_GetVersion")) return nullptr;
    const std::optional<SymbolRange> runtime = symbol("_PyRuntime");
    const std::optional<SymbolRange> loop = symbol("_PyEval_EvalFrameDefault");
    // 3.11 brought `Py_Version`, and `PyType_GetName` in its first alpha. 3.10 brought `Py_Is`.
    const std::optional<SymbolRange> version = symbol("Py_Version");
    const bool is_310 = symbol("Py_Is") && !symbol("PyType_GetName");
    // Up to 3.12, `--with-trace-refs` adds to every object's header.
    const bool has_other_headers = symbol("PyModule_Create2TraceRefs").has_value();
    if (!runtime || !loop || !(version || is_310) || has_other_headers) {
      context_.diagnostics.report(kUnknownPython, {}, code.map.path);
      return nullptr;
    }
    return std::make_unique<PythonProcess>(context_, code.map, Addresses{runtime->address, *loop},
                                           version);
  }

 private:
  RuntimeContext context_;
};

}  // namespace
}  // namespace flamekit::runtimes::python

namespace flamekit::runtimes {

std::unique_ptr<Runtime> make_python(const RuntimeContext& context) {
  return std::make_unique<python::Python>(context);
}

}  // namespace flamekit::runtimes
