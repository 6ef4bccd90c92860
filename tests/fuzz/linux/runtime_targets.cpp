// The readers of Python, Ruby and the JVM, each on the first such program on PATH.
//
// To find Ruby's globals or to read HotSpot's tables takes far longer than to read a stack. So only
// the targets that end in `-start` do it for each input.
#include "linux/jit_target.h"
#include "linux/reader_rig.h"
#include "record/runtimes/jvm/mixed_stack.h"
#include "support.h"
#include "targets.h"

namespace flamekit::test {
namespace {

std::string program_path(std::string_view name) { return data_path("fuzz/programs") / name; }

ReadFrames attached_reader(const std::shared_ptr<runtimes::Runtimes>& all,
                           const Attachment& attachment) {
  for (const sampling::MapRecord& map : attachment.maps) all->meet({map, true});
  return std::bind_front(&runtimes::Runtimes::add_frames, all);
}

MakeReader from_the_start(Attachment& attachment) {
  // Only a mapping that gives a reader is worth meeting again.
  runtimes::Runtimes scout(attachment.context);
  const auto map = std::ranges::find_if(attachment.maps, [&](const sampling::MapRecord& code) {
    scout.meet({code, true});
    return scout.has_readers(code.task.pid);
  });
  require(map != attachment.maps.end(), "the runtime is recognised", attachment.listing);
  return [&attachment, map] {
    const auto all = std::make_shared<runtimes::Runtimes>(attachment.context);
    all->meet({*map, true});
    return std::bind_front(&runtimes::Runtimes::add_frames, all);
  };
}

// The runtime remembers them for each binary.
MakeReader with_rubys_globals(Attachment& attachment) {
  return [&attachment, all = std::make_shared<runtimes::Runtimes>(attachment.context)] {
    const pid_t pid = attachment.request.pids.front();
    all->forget(pid);
    ReadFrames read = attached_reader(all, attachment);
    // A stack without a stack pointer starts the reader, and tells it nothing else.
    sampling::WalkedStack nowhere{.frames = {{}}};
    read({{pid, pid}, attachment.memory}, {}, nowhere);
    return read;
  };
}

MakeReader with_hotspots_layout(Attachment& attachment) {
  namespace jvm = runtimes::jvm;
  std::optional<jvm::Layout> layout;
  for (const sampling::MapRecord& map : attachment.maps) {
    if (const auto symbols = jvm::find_table_symbols(attachment.session, map)) {
      layout = jvm::read_layout(attachment.memory, jvm::VmTables(attachment.memory, *symbols));
    }
  }
  require(layout.has_value(), "the JVM is recognised", attachment.listing);
  return [&attachment, layout = *layout] {
    return [reader = std::make_shared<jvm::MixedStackReader>(layout, attachment.session)](
               const runtimes::StillThread& thread, const ThreadState& state,
               sampling::WalkedStack& stack) {
      runtimes::read_within_budget(thread.memory, stack,
                                   [&] { reader->rewalk(thread, state, stack); });
    };
  };
}

ReaderRig python_rig(ReaderRig::Prepare* prepare) {
  return {{"python3", "-B", program_path("still.py")},
          {"<module>;", "__init__;größe;größe;größe;合計;rest;",
           "run;through_c;through_c;through_c;through_c;spin;", "run;generating;numbers;rest;"},
          prepare};
}

ReaderRig ruby_rig(ReaderRig::Prepare* prepare) {
  return {{"ruby", "--disable-gems", program_path("still.rb")},
          {"Shop::Cart.open;Shop::Cart#total;Array#each;block in Shop::Cart#total;Array#map;",
           "Shop::Cart#defined;Shop::Cart#long;Object#spin;",
           "Object#resuming;Fiber#resume;block in Object#resuming;Enumerator#next;"},
          prepare};
}

ReaderRig jvm_rig(ReaderRig::Prepare* prepare) {
  const TemporaryFolder classes;
  Process compiler(found_on_path({"javac", "-d", classes / "", program_path("Still.java")}));
  require(compiler.wait() == 0, "the program compiles");
  return {{"java", "-Xbatch", "-Xmx64m", "-XX:-UsePerfData", "-XX:CompileCommand=quiet",
           "-XX:CompileCommand=exclude,Still::interpreted",
           "-XX:CompileCommand=dontinline,Still::restIf", "-cp", classes / "", "Still"},
          {"Still.main;Still.rest;", "Still.initializing;Still$Late.<clinit>;Still.rest;",
           "Still.deoptimizing;Still.undone;Still.restIf;Still.rest;", "Still.copying;",
           "Still.computing;", "Still.interpreted;"},
          prepare};
}

// The program starts with the first input.
template <auto MakeRig, auto Prepare>
void fuzz_reader(std::string_view bytes, Outputs /*outputs*/) {
  static ReaderRig rig = MakeRig(Prepare);
  rig.run(bytes);
}

}  // namespace

std::vector<FuzzTarget> runtime_targets() {
  std::vector<FuzzTarget> targets{{"jit-memory", fuzz_jit_memory},
                                  {"python", fuzz_reader<python_rig, from_the_start>},
                                  {"ruby", fuzz_reader<ruby_rig, with_rubys_globals>},
                                  {"ruby-start", fuzz_reader<ruby_rig, from_the_start>}};
  if (sampling::Machine::this_one().architecture == Architecture::x86_64) {
    targets.insert(targets.end(), {{"jvm", fuzz_reader<jvm_rig, with_hotspots_layout>},
                                   {"jvm-start", fuzz_reader<jvm_rig, from_the_start>}});
  }
  return targets;
}

}  // namespace flamekit::test
