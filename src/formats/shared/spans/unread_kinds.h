// Counts what a trace holds besides its spans, instants, counters and samples, so that one note can
// name it all.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "model/diagnostics.h"

namespace flamekit {

class UnreadKinds {
 public:
  // `kind` is a plural noun that outlives this, such as "flow events".
  void add(std::string_view kind) {
    ++count_;
    if (std::ranges::find(kinds_, kind) == kinds_.end()) kinds_.push_back(kind);
  }

  void report(Diagnostics& diagnostics) const {
    constexpr Reason kUnread{Severity::note, "unread-records", "passed over what is not read", ""};
    if (count_ > 0) diagnostics.report(kUnread, {}, join(kinds_, ", "), count_);
  }

 private:
  std::vector<std::string_view> kinds_;
  uint64_t count_ = 0;
};

}  // namespace flamekit
