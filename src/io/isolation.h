// Runs code that may crash or never end, as a library can on bad input, in a copy of this process.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace flamekit {

// What `work` returns, or nothing if it died. An Error that it throws is thrown again here. Nothing
// else that it does to memory is seen, and nothing that it prints. No other thread may be at work:
// a lock that it held would stay locked in the copy.
std::optional<std::string> run_isolated(const std::function<std::string()>& work);

// Ends isolated work that uses more processor time than this while the limit lives.
class CpuLimit {
 public:
  explicit CpuLimit(uint64_t seconds);
  CpuLimit(const CpuLimit&) = delete;
  CpuLimit& operator=(const CpuLimit&) = delete;
  ~CpuLimit();
};

}  // namespace flamekit
