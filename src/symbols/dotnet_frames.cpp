#include "symbols/dotnet_frames.h"

#include "base/dotnet_symbol.h"
#include "base/text.h"

namespace flamekit {
namespace {

using namespace std::string_view_literals;

constexpr RegisterRoles kAmd64 = roles_of(Architecture::x86_64);
constexpr int64_t kSlotBytes = 8;

// NOLINTBEGIN(modernize-raw-string-literal): machine code reads best as numbers
constexpr std::string_view kPushRax = "\x50";
constexpr std::string_view kPopRbp = "\x5d";
// NOLINTEND(modernize-raw-string-literal)
constexpr std::string_view kAddRspByte = "\x48\x83\xc4";
constexpr std::string_view kAddRspWord = "\x48\x81\xc4";

// `mov rax, [rbp]`, with which a replacement copies the first frame's link to its caller.
constexpr std::string_view kCopyLink = "\x48\x8b\x45\x00"sv;

// Takes an instruction that ends in a number.
template <class Operand>
std::optional<int64_t> take_instruction(std::string_view& code, std::string_view opcode) {
  if (!code.starts_with(opcode) || code.size() < opcode.size() + sizeof(Operand)) {
    return std::nullopt;
  }
  ByteReader bytes(code.substr(opcode.size()));
  const auto operand = bytes.read<Operand>();
  code = bytes.rest();
  return operand;
}

std::optional<int64_t> take_short_or_long(std::string_view& code, std::string_view with_byte,
                                          std::string_view with_word) {
  const std::optional<int64_t> operand = take_instruction<int8_t>(code, with_byte);
  return operand ? operand : take_instruction<int32_t>(code, with_word);
}

// Takes a `push` or a `pop`, whose opcodes count up from `first` by register.
std::optional<std::string_view> take_stack_move(std::string_view& code, char first) {
  const size_t size = code.starts_with('\x41') ? 2 : 1;  // r8 to r15 have a prefix
  if (code.size() < size || (code[size - 1] & ~7) != first) return std::nullopt;
  const std::string_view instruction = code.substr(0, size);
  code.remove_prefix(size);
  return instruction;
}

// `mov [rsp + N], register`, by which a replacement saves one.
bool take_register_save(std::string_view& code) {
  if (code.size() < 4 || !starts_with_any(code, {"\x48\x89", "\x4c\x89"})) return false;
  const int addressing = code[2] & 0xc7;
  const std::string_view opcode = code.substr(0, 4);
  return code[3] == '\x24' && ((addressing == 0x44 && take_instruction<int8_t>(code, opcode)) ||
                               (addressing == 0x84 && take_instruction<int32_t>(code, opcode)));
}

// A large frame is `lea r11, [rsp - N]`, a call that touches each page, and `mov rsp, r11`.
std::optional<int64_t> take_probed_frame(std::string_view& code) {
  std::string_view rest = code;
  const std::optional<int64_t> offset = take_instruction<int32_t>(rest, "\x4c\x8d\x9c\x24");
  const bool calls =
      take_instruction<int32_t>(rest, "\xe8") || take_instruction<int32_t>(rest, "\xff\x15");
  if (!offset || !calls || !take_prefix(rest, "\x49\x8b\xe3")) return std::nullopt;
  code = rest;
  return -*offset;
}

bool take_harmless(std::string_view& code) {
  return take_prefix(code, "\xc5\xf8\x77") ||            // vzeroupper
         take_prefix(code, "\x0f\x1f\x44\x00\x00"sv) ||  // nop
         take_prefix(code, kCopyLink) || take_register_save(code) ||
         take_instruction<int32_t>(code, "\x85\x84\x24");  // test, to touch a page
}

bool leaves_method(std::string_view code) {
  return starts_with_any(code, {"\xc3", "\xe9", "\xff\x25", "\x48\xff", "\x49\xff"});  // ret, jmp
}

// What a prologue has done so far. Depths count down from the caller's stack pointer.
struct FrameShape {
  struct Undoing {
    std::string instruction;
    int64_t depth;  // after it
  };

  // Returns false at the end of the prologue.
  bool take_step(std::string_view& code) {
    if (frame_pointer_depth) return false;
    if (const std::optional<std::string_view> push = take_stack_move(code, '\x50')) {
      add_push(*push);
    } else if (const auto bytes = take_short_or_long(code, "\x48\x83\xec", "\x48\x81\xec")) {
      reserve(*bytes);  // sub rsp, N
    } else if (const auto probed = take_probed_frame(code)) {
      reserve(*probed);
    } else if (const auto above =
                   take_short_or_long(code, "\x48\x8d\x6c\x24", "\x48\x8d\xac\x24")) {
      frame_pointer_depth = depth - *above;  // lea rbp, [rsp + N]
    } else if (take_prefix(code, "\x48\x8b\xec")) {
      frame_pointer_depth = depth;  // mov rbp, rsp
    } else {
      return take_harmless(code);
    }
    return true;
  }

  void add_push(std::string_view push) {
    if (push == kPushRax) return reserve(kSlotBytes);  // rax only aligns the stack
    std::string pop(push);
    pop.back() = static_cast<char>(pop.back() | 8);
    epilogue.insert(epilogue.begin(), {pop, depth});
    depth += kSlotBytes;
    if (pop == kPopRbp) saved_frame_pointer_depth = depth;
  }

  void reserve(int64_t bytes) {
    std::string add(bytes <= INT8_MAX ? kAddRspByte : kAddRspWord);
    if (bytes <= INT8_MAX) append_little_endian(add, static_cast<int8_t>(bytes));
    if (bytes > INT8_MAX) append_little_endian(add, static_cast<int32_t>(bytes));
    epilogue.insert(epilogue.begin(), {add, depth});
    depth += bytes;
  }

  int64_t depth = kSlotBytes;  // the return address
  std::optional<int64_t> saved_frame_pointer_depth;
  std::optional<int64_t> frame_pointer_depth;
  std::vector<Undoing> epilogue;
};

// The steps that end at or before `offset`.
FrameShape read_prologue(std::string_view code, size_t offset = SIZE_MAX) {
  constexpr int kMostSteps = 32;
  FrameShape shape;
  std::string_view rest = code.substr(0, offset);
  for (int step = 0; step < kMostSteps && shape.take_step(rest); ++step) {
  }
  return shape;
}

// The depth at `offset`, if an epilogue has begun before it. All of the epilogue has to match, as
// the offset of a caller is in the middle of an instruction.
std::optional<int64_t> depth_in_epilogue(std::string_view code, size_t offset,
                                         std::span<const FrameShape::Undoing> epilogue) {
  std::string whole;
  for (const FrameShape::Undoing& step : epilogue) whole += step.instruction;
  size_t done = 0;
  for (const FrameShape::Undoing& step : epilogue) {
    done += step.instruction.size();
    std::string_view rest = done <= offset ? code.substr(offset - done) : "";
    if (take_prefix(rest, whole) && leaves_method(rest)) return step.depth;
  }
  return std::nullopt;
}

// A replacement's epilogue drops both frames: `add rsp, N`, and pops that end with rbp's.
std::optional<int64_t> depth_dropped_by_epilogue(std::string_view code) {
  for (; !code.empty(); code.remove_prefix(1)) {
    std::string_view rest = code;
    std::optional<int64_t> depth = take_short_or_long(rest, kAddRspByte, kAddRspWord);
    if (!depth) continue;
    while (const std::optional<std::string_view> pop = take_stack_move(rest, '\x58')) {
      *depth += kSlotBytes;
      if (*pop == kPopRbp && leaves_method(rest)) return *depth + kSlotBytes;
    }
  }
  return std::nullopt;
}

// How far the frame of the method's unoptimized code, which came before, reaches down.
std::optional<int64_t> depth_of_first_frame(const JitDump& dump, const JitCode& replacement,
                                            const DotnetMethod& method) {
  const std::optional<JitCode> first = dump.code_before(replacement, [&](std::string_view name) {
    const auto other = contains(name, method.name) ? parse_dotnet_method(name) : std::nullopt;
    return other && other->is_same_method(method) && !other->tier.starts_with("Optimized");
  });
  return first ? std::optional(read_prologue(first->bytes).depth) : std::nullopt;
}

// The same for a replacement. A loop that never ends has no epilogue to tell. Otherwise that is
// surer, as a generic method has one name for all its instances.
std::optional<int64_t> depth_under_replacement(const JitDump& dump, const JitCode& code,
                                               const DotnetMethod& method) {
  const std::optional<int64_t> both = depth_dropped_by_epilogue(code.bytes);
  return both ? *both - read_prologue(code.bytes).depth : depth_of_first_frame(dump, code, method);
}

UnwindRule rule_from(Formula frame_address, std::optional<int64_t> saved_frame_pointer_depth) {
  UnwindRule rule = entry_rule(Architecture::x86_64);
  rule.frame_address = frame_address;
  if (saved_frame_pointer_depth) {
    rule.saved = {{kAmd64.frame_pointer, word_at(kFrameAddress, -*saved_frame_pointer_depth)}};
  }
  return rule;
}

UnwindRule rule_by_stack_pointer(const JitCode& code, const FrameShape& shape) {
  const int64_t depth =
      depth_in_epilogue(code.bytes, code.offset, shape.epilogue).value_or(shape.depth);
  const bool is_saved = shape.saved_frame_pointer_depth.value_or(INT64_MAX) <= depth;
  return rule_from({kAmd64.stack_pointer, depth},
                   is_saved ? shape.saved_frame_pointer_depth : std::nullopt);
}

}  // namespace

std::optional<UnwindRule> dotnet_unwind_rule(const JitDump& dump, uint64_t place) {
  if (dump.architecture() != Architecture::x86_64 || !dump.is_from_dotnet()) return std::nullopt;
  const std::optional<JitCode> code = dump.code_at(place);
  if (!code) return std::nullopt;
  const FrameShape shape = read_prologue(code->bytes, code->offset);
  const bool is_replacement = code->bytes.starts_with(kCopyLink);
  if (!shape.frame_pointer_depth) {
    // Until a replacement has set rbp, that still points into the first frame.
    return is_replacement ? frame_pointer_rule(Architecture::x86_64)
                          : rule_by_stack_pointer(*code, shape);
  }

  // Handlers of exceptions follow the method's body and use its rbp, so this serves them too.
  const FrameShape::Undoing last_pop{std::string(kPopRbp), kSlotBytes};
  if (depth_in_epilogue(code->bytes, code->offset, {&last_pop, 1})) {
    return entry_rule(Architecture::x86_64);
  }
  if (!is_replacement) {
    return rule_from({kAmd64.frame_pointer, *shape.frame_pointer_depth},
                     shape.saved_frame_pointer_depth);
  }
  const std::optional<DotnetMethod> method = parse_dotnet_method(code->name);
  const auto under = method ? depth_under_replacement(dump, *code, *method) : std::nullopt;
  if (!under) return std::nullopt;
  return rule_from({kAmd64.frame_pointer, *shape.frame_pointer_depth + *under}, 2 * kSlotBytes);
}

}  // namespace flamekit
