#include "record/runtimes/ruby/control_frames.h"

namespace flamekit::runtimes::ruby {
namespace {

constexpr std::string_view kModule = "ruby";

// Ruby's default stack overflows at about 12,000.
constexpr size_t kMostFrames = 1 << 15;

// The start of an rb_control_frame_t.
struct ControlFrame {
  uint64_t program_counter;
  uint64_t stack_pointer;
  uint64_t sequence;
  uint64_t self;
  uint64_t environment;
};

enum class FrameType : uint32_t {
  method = 0x1111'0001,
  c_method = 0x5555'0001,
  c_block = 0x6666'0001,
  dummy = 0x7999'0001,
};

}  // namespace

// The three words that end a frame's local variables. Its pointer is to the last.
struct ControlFrames::Environment {
  static Environment read(ProcessMemory& memory, uint64_t pointer) {
    return memory.read<Environment>(pointer - 2 * kWord).value_or(Environment{});
  }

  FrameType type() const { return static_cast<FrameType>(flags & 0x7fff'0001); }
  bool is_readable() const { return (flags & 1) != 0; }
  bool is_outermost() const { return (flags & 0x2) != 0; }
  bool starts_loop() const { return (flags & 0x20) != 0; }
  bool is_defined_method() const { return (flags & 0x40) != 0; }

  uint64_t method;
  uint64_t outer;  // with flags in its two lowest bits
  uint64_t flags;
};

void ControlFrames::start_sample() {
  ++sample_;
  meter_.clear_if_full(known_);
}

bool ControlFrames::append(ProcessMemory& memory, const ExecutionContext& context,
                           bool runs_compiled_code, std::vector<RubyFrame>& frames) {
  if (context.stack == 0 || context.control_frame < context.stack) return false;
  const uint64_t step = vm_.layout->control_frame_bytes;
  const uint64_t end = context.stack + context.stack_words * kWord;
  uint64_t at = context.control_frame;
  for (size_t count = frames.size(); at < end && count < kMostFrames; at += step, ++count) {
    const auto frame = memory.read<ControlFrame>(at);
    if (!frame) return false;
    const Environment environment = Environment::read(memory, frame->environment);
    const FrameType type = environment.type();
    if (type == FrameType::dummy || type == FrameType::c_block) continue;

    const bool is_leaf = at == context.control_frame;
    const uint64_t sequence = type == FrameType::c_method ? 0 : frame->sequence;
    Known* known = environment.is_readable()
                       ? find(memory, sequence, method_of(memory, sequence, environment))
                       : nullptr;
    if (known != nullptr) {
      const bool has_line = sequence != 0 && !(is_leaf && runs_compiled_code);
      frames.push_back({locate(memory, *known, has_line ? frame->program_counter : 0),
                        environment.starts_loop(), known->code.c_function});
    } else if (!is_leaf) {  // which may be half written
      frames.push_back(
          {session_.locate_named(kModule, {"[unreadable]"}), environment.starts_loop()});
    }
  }
  return at >= end;
}

// The entry of the method that the frame runs, or in whose text its block stands.
uint64_t ControlFrames::method_of(ProcessMemory& memory, uint64_t sequence,
                                  Environment environment) const {
  constexpr int kMostNesting = 256;
  if (environment.is_defined_method()) return environment.method;
  for (int i = 0; i < kMostNesting && environment.is_readable() && !environment.is_outermost();
       ++i) {
    environment = Environment::read(memory, environment.outer & ~uint64_t{3});
  }
  if (environment.type() == FrameType::c_method) return sequence == 0 ? environment.method : 0;
  if (environment.type() != FrameType::method) return 0;
  // Once a method has set `$~` or `$_`, the object that has those stands before its entry.
  const bool is_wrapped = !known_.contains({sequence, environment.method}) &&
                          Objects(vm_, memory).is(environment.method, Memo::special_variables);
  return is_wrapped ? word_at(memory, environment.method + kWord) : environment.method;
}

// The collector may free or move code, and give its address to other code. Looking costs several
// system calls, so code is trusted for longer the longer it has lasted.
ControlFrames::Known* ControlFrames::find(ProcessMemory& memory, uint64_t sequence,
                                          uint64_t method) {
  constexpr uint64_t kAgeForOneSample = 8;
  constexpr uint64_t kLongestTrust = 1000;
  const auto entry = known_.find({sequence, method});
  Known* known = entry != known_.end() ? entry->second.get() : nullptr;
  if (known != nullptr && sample_ <= known->trusted_until) return known;

  std::optional<Code> code = Code::read(vm_, memory, sequence, method);
  // While the heap is being compacted, a frame may still point to where its code was.
  if (!code) return known;
  const Objects objects(vm_, memory);
  // A class may get its name long after its methods.
  const bool lacked_class = known != nullptr && code->owner != 0 && known->name == code->label;
  if (known == nullptr || known->code != *code ||
      (lacked_class && known->name != code->full_name(objects))) {
    auto fresh = std::make_unique<Known>(Known{.code = *code,
                                               .name = code->full_name(objects),
                                               .file = code->file(objects),
                                               .first_sample = sample_});
    known = fresh.get();
    meter_.add_entry(sizeof(Known) + code->label.size() + known->name.size() + known->file.size());
    known_[{sequence, method}] = std::move(fresh);
  }
  known->trusted_until =
      sample_ + std::min((sample_ - known->first_sample) / kAgeForOneSample, kLongestTrust);
  return known;
}

FrameId ControlFrames::locate(ProcessMemory& memory, Known& known, uint64_t program_counter) {
  if (const auto entry = known.locations.find(program_counter); entry != known.locations.end()) {
    return entry->second;
  }
  const uint32_t line = known.code.line_at(memory, program_counter);
  meter_.add_entry();
  return known.locations[program_counter] =
             session_.locate_named(kModule, {known.name, known.file, known.code.first_line, line});
}

}  // namespace flamekit::runtimes::ruby
