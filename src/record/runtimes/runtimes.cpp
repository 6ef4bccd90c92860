#include "record/runtimes/runtimes.h"

#include <algorithm>

#include "record/runtimes/dotnet/dotnet.h"
#include "record/runtimes/jvm/jvm.h"
#include "record/runtimes/mono.h"
#include "record/runtimes/node.h"
#include "record/runtimes/ocaml.h"
#include "record/runtimes/python/python.h"
#include "record/runtimes/ruby/ruby.h"

namespace flamekit::runtimes {
namespace {

constexpr Reason kBudgetSpent{
    Severity::note, "runtime-too-slow",
    "some stacks lack their language's frames, as those took too long to read",
    "the program may have tens of thousands of threads, or may have damaged its own memory"};

}  // namespace

bool read_within_budget(ProcessMemory& memory, sampling::WalkedStack& stack,
                        const std::function<void()>& read) {
  const sampling::WalkedFrame leaf = stack.frames.front();
  if (memory.within_budget(read)) return true;
  if (stack.frames.empty()) stack.frames.push_back(leaf);
  return false;
}

Runtimes::Runtimes(const RuntimeContext& context) : diagnostics_(context.diagnostics) {
  const std::initializer_list<MakeRuntime*> makers = {
      // Those that read frames from memory.
      make_jvm,
      make_ocaml,
      make_python,
      make_ruby,

      // Those that have the runtime name its code.
      make_dotnet,
      make_mono,
      make_node,
  };
  for (MakeRuntime* make : makers) runtimes_.push_back(make(context));
}

Environment Runtimes::environment_for_command() {
  Environment environment = Environment::of_this_process();
  for (const auto& runtime : runtimes_) runtime->prepare(environment);
  return environment;
}

void Runtimes::meet(const MappedCode& code) {
  for (const auto& runtime : runtimes_) ask(*runtime, code);
}

void Runtimes::ask(Runtime& runtime, const MappedCode& code) {
  const pid_t pid = code.map.task.pid;
  // A binary's code may lie in several mappings, and one reader is enough.
  if (has_readers(pid) && std::ranges::count(readers_[pid], &runtime, &Reader::runtime) > 0) return;
  if (std::unique_ptr<FrameReader> frames = runtime.meet(code)) {
    readers_[pid].push_back(
        {&runtime, std::move(frames), code.map, std::string(code.map.path), code.was_there_before});
  }
}

void Runtimes::inherit(pid_t child, pid_t parent) {
  forget(child);
  if (!has_readers(parent)) return;
  for (const Reader& reader : readers_[parent]) {
    sampling::MapRecord map = reader.map;
    map.task = {child, child};
    map.path = reader.path;
    ask(*reader.runtime, {map, reader.was_there_before});
  }
}

void Runtimes::add_frames(const StillThread& thread, const ThreadState& state,
                          sampling::WalkedStack& stack) {
  if (!has_readers(thread.task.pid)) return;
  const std::vector<Reader>& readers = readers_[thread.task.pid];
  const bool is_done = read_within_budget(thread.memory, stack, [&] {
    for (const Reader& reader : readers) reader.frames->rewalk(thread, state, stack);
    for (const Reader& reader : readers) reader.frames->add_frames(thread, stack.frames);
  });
  if (!is_done) diagnostics_.report(kBudgetSpent);
}

void Runtimes::tend() {
  for (const auto& runtime : runtimes_) runtime->tend();
}

void Runtimes::collect() {
  for (const auto& runtime : runtimes_) runtime->collect();
}

void Runtimes::finish() {
  for (const auto& runtime : runtimes_) runtime->finish();
}

}  // namespace flamekit::runtimes
