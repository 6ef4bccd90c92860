#include "record/runtimes/dotnet/stubs.h"

#include "base/text.h"

namespace flamekit::runtimes::dotnet {

void UnlistedStubs::note_mapping(const sampling::MapRecord& map) {
  has_dump_ = has_dump_ || base_name(map.path).starts_with("jit-");
  // The runtime maps its code twice from one file in memory: to write it, and to run it.
  if (map.path.starts_with("/memfd:doublemapper")) {
    code_.assign(map.start, map.start + map.size, true);
  }
}

std::string_view UnlistedStubs::name_at(uint64_t address) const {
  return is_stub(address) ? "(stub)" : "";
}

std::optional<UnwindRule> UnlistedStubs::unwind_rule(uint64_t address) {
  if (architecture_ != Architecture::x86_64 || !is_stub(address)) return std::nullopt;
  UnwindRule rule = entry_rule(architecture_);
  if (has_pushed_register(address)) rule.frame_address.offset += sizeof address;
  return rule;
}

// Of the stubs that run often, only `ResolveStub` uses the stack. It serves calls to an interface
// that see many types.
bool UnlistedStubs::has_pushed_register(uint64_t address) {
  constexpr std::string_view kStart = "\x52\x49\xba";  // push rdx; mov r10, …
  constexpr std::string_view kEnd = "\x5a\xff\xe0";    // pop rdx; jmp rax
  constexpr size_t kMostBytesBetween = 70;
  // The page before or after a stub may not be there.
  const uint64_t first = address - (memory_.page_from(address - kMostBytesBetween).empty()
                                        ? address % ProcessMemory::kPageBytes
                                        : kMostBytesBetween);
  std::string code(address - first + kMostBytesBetween + kEnd.size(), '\0');
  memory_.copy(first, code);
  const size_t offset = address - first;
  const size_t start = offset > 0 ? code.rfind(kStart, offset - 1) : kNotFound;
  const size_t end = code.find(kEnd, start);
  return end != kNotFound && offset <= end && end - start <= kMostBytesBetween;
}

}  // namespace flamekit::runtimes::dotnet
