// The instruction before a return address, which shows whether it is one, and perhaps of what.
#pragma once

#include <string_view>

#include "symbols/unwind_rule.h"

namespace flamekit {

// The longest call, without prefixes.
inline constexpr uint64_t kCallSiteBytes = 7;

struct CallSite {
  bool may_be_call = true;
  std::optional<uint64_t> target;  // of a direct call
};

// `code` is the `kCallSiteBytes` that end at the return address.
CallSite read_call_site(std::string_view code, uint64_t return_address, Architecture architecture);

}  // namespace flamekit
