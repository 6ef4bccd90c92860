#include "symbols/call_site.h"

#include "base/bytes.h"

namespace flamekit {
namespace {

// `ff /2`, if it takes up just these bytes.
bool is_x86_64_indirect_call(std::string_view code) {
  const auto operand = static_cast<uint8_t>(code[1]);
  if (code[0] != '\xff' || (operand >> 3 & 7) != 2) return false;
  const int mode = operand >> 6;
  if (mode == 3) return code.size() == 2;
  const bool has_index = (operand & 7) == 4;
  if (has_index && code.size() == 2) return false;
  const size_t before_offset = has_index ? 3 : 2;
  if (mode == 1) return code.size() == before_offset + 1;
  const bool has_long_offset = mode == 2 || (code[before_offset - 1] & 7) == 5;
  return code.size() == before_offset + (has_long_offset ? 4 : 0);
}

// Read backwards, x86 is ambiguous, so whatever could be an indirect call is taken for one.
CallSite x86_64_call_site(std::string_view code, uint64_t return_address) {
  for (size_t start = 0; start + 2 <= code.size(); ++start) {
    if (is_x86_64_indirect_call(code.substr(start))) return {};
  }
  ByteReader direct(code.substr(code.size() - 5));
  if (direct.read<uint8_t>() != 0xe8) return {.may_be_call = false};
  return {.target = return_address + static_cast<uint64_t>(direct.read<int32_t>())};
}

CallSite arm64_call_site(std::string_view code, uint64_t return_address) {
  const auto instruction = ByteReader(code.substr(code.size() - 4)).read<uint32_t>();
  if (instruction >> 26 == 0b100101) {  // bl
    const int64_t distance = static_cast<int32_t>(instruction << 6) >> 4;
    return {.target = return_address - 4 + static_cast<uint64_t>(distance)};
  }
  return {.may_be_call = (instruction & 0xfeff'f000) == 0xd63f'0000};  // blr, signed or not
}

}  // namespace

CallSite read_call_site(std::string_view code, uint64_t return_address, Architecture architecture) {
  if (code.size() != kCallSiteBytes) return {};
  return architecture == Architecture::arm64 ? arm64_call_site(code, return_address)
                                             : x86_64_call_site(code, return_address);
}

}  // namespace flamekit
