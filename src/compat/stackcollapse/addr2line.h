// Finds the calls that were inlined at a profile's addresses, by asking binutils' addr2line.
//
// A profile names the modules, so they are not trusted: only regular files are opened, and no
// shell sees their paths.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/builder.h"
#include "model/diagnostics.h"

namespace flamekit::compat {

struct SourceCall {
  std::string function;
  std::string position;  // `file:line`
};

using CallChain = std::vector<SourceCall>;  // the outermost function first

class InlinedCalls {
 public:
  InlinedCalls() = default;

  // The profile must have raw names and locations, and outlive this.
  InlinedCalls(const Profile& profile, Diagnostics& diagnostics);

  // Empty where addr2line knows no function.
  std::span<const SourceCall> at(const FrameInfo& frame) const;

 private:
  std::map<std::string_view, std::map<uint64_t, CallChain>> modules_;  // then by address
};

}  // namespace flamekit::compat
