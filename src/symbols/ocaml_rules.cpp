#include "symbols/ocaml_rules.h"

#include "base/bytes.h"
#include "base/text.h"

namespace flamekit {
namespace {

constexpr RegisterNumber kOcamlStackPointer = roles_of(Architecture::x86_64).stack_pointer;
// NOLINTNEXTLINE(modernize-raw-string-literal): machine code reads best as numbers
constexpr std::string_view kPopR10 = "\x41\x5a";

std::optional<uint64_t> jump_target(std::string_view code, uint64_t address) {
  if (code.size() < 5) return std::nullopt;
  ByteReader distance(code.substr(1));
  if (code[0] == '\xeb') return address + 2 + static_cast<uint64_t>(distance.read<int8_t>());
  if (code[0] == '\xe9') return address + 5 + static_cast<uint64_t>(distance.read<int32_t>());
  return std::nullopt;
}

// The calls to the collector, and the one that grows the stack, lie at their function's end, and
// have the rule of that place. Each is followed by a jump back, to where the rule is right: inside
// a `try` the frame is larger, and before the prologue it is not there yet.
std::optional<UnwindRule> rule_of_detour(const DescribedCode& code, uint64_t address) {
  if (!code.bytes_from(address - 4).starts_with('\xe8')) return std::nullopt;
  std::string_view after = code.bytes_from(address + 1);
  const bool has_argument = take_prefix(after, kPopR10);
  const std::optional<uint64_t> back = jump_target(after, address + (has_argument ? 3 : 1));
  std::optional<UnwindRule> rule = back && *back < address ? code.rule_at(*back) : std::nullopt;
  if (!rule || rule->frame_address.base != kOcamlStackPointer) return std::nullopt;
  if (has_argument) rule->frame_address.offset += 8;
  return rule;
}

// To take a backtrace, `caml_raise_exn` moves to the C stack, and its rules do not follow.
std::optional<UnwindRule> rule_of_raise(const DescribedCode& code, uint64_t address) {
  // mov %rsp, %r13; mov %rax, %r12; mov c_stack(%r14), %rsp
  constexpr std::string_view kSwitch = "\x49\x89\xe5\x49\x89\xc4\x49\x8b\x66";
  constexpr uint64_t kBytesToItsEnd = 44;
  constexpr RegisterNumber kOldStackPointer = 13;
  std::string_view bytes = code.bytes_from(address - kBytesToItsEnd);
  const size_t start = bytes.substr(0, kBytesToItsEnd).find(kSwitch);
  if (start == kNotFound) return std::nullopt;
  // mov %rax, %rdi; mov N(%r13), %rsi, which fetches its return address
  bytes.remove_prefix(start + kSwitch.size());
  if (bytes.size() < 8 || bytes.substr(1, 6) != "\x48\x89\xc7\x49\x8b\x75") return std::nullopt;
  return UnwindRule{.frame_address = {kOldStackPointer, static_cast<uint8_t>(bytes[7]) + 8},
                    .return_address = word_at(kFrameAddress, -8),
                    .switches_stack = true};
}

}  // namespace

std::optional<UnwindRule> ocaml_rule(const DescribedCode& code, uint64_t address) {
  if (auto rule = rule_of_raise(code, address)) return rule;
  if (auto rule = rule_of_detour(code, address)) return rule;
  return code.rule_at(address);
}

}  // namespace flamekit
