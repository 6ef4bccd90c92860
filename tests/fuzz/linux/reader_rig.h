// Runs a runtime's real reader on a real program, under the corruptions that the fuzzer asks for.
#pragma once

#include "linux/corruption.h"
#include "linux/held_program.h"
#include "linux/still_memory.h"
#include "record/runtimes/runtimes.h"

namespace flamekit::test {

// What a recording has when it has attached to a process.
struct Attachment {
  explicit Attachment(pid_t pid);

  RecordRequest request;
  sampling::Machine machine = sampling::Machine::this_one();
  ProfileBuilder profile{Needs::everything()};
  Diagnostics diagnostics;
  sampling::Session session{machine, {}, profile, diagnostics};
  runtimes::RuntimeContext context{request, machine, session, diagnostics};

  std::string listing;
  std::vector<sampling::MapRecord> maps;
  StillMemory memory;
};

// As `Runtimes::add_frames`.
using ReadFrames =
    std::function<void(const runtimes::StillThread&, const ThreadState&, sampling::WalkedStack&)>;

// Makes a reader that has seen no stack yet.
using MakeReader = std::function<ReadFrames()>;

class ReaderRig {
 public:
  using Prepare = MakeReader(Attachment& attachment);

  // Each of `known_paths`, such as `a;b;c`, has to be in the stack of a thread.
  ReaderRig(const std::vector<std::string>& command, const std::vector<std::string>& known_paths,
            Prepare* prepare);

  // The first byte picks a thread, and the rest are corruptions.
  void run(std::string_view bytes);

 private:
  struct Scene {
    HeldProgram::Thread thread;
    std::vector<uint64_t> places;  // that are read, in the order of their first reads
    std::string path;              // of the runtime's own frames
  };

  void attach();
  Scene survey(const HeldProgram::Thread& thread);
  void play(const Scene& scene, std::span<const Corruption> corruptions);
  sampling::WalkedStack sample(const ReadFrames& read, HeldProgram::Thread thread,
                               AlteredMemory& memory, std::optional<uint64_t> last_read = {});
  std::string path_of(const sampling::WalkedStack& stack);

  HeldProgram program_;
  Prepare* prepare_;
  std::unique_ptr<Attachment> attachment_;
  MakeReader make_reader_;
  std::vector<Scene> scenes_;
  size_t runs_ = 0;
};

}  // namespace flamekit::test
