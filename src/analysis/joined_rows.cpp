#include "analysis/joined_rows.h"

#include "analysis/span_tree.h"

namespace flamekit {

LargeVector<uint32_t> JoinedRows::find_parents(const StackTable& stacks) const {
  LargeVector<uint32_t> parents;
  parents.reserve(size_);
  for (const Part& part : parts_) {
    for (const uint32_t row : find_parent_rows(stacks, *part.table)) {
      parents.push_back(row == kNoParentRow ? row : row + static_cast<uint32_t>(part.first));
    }
  }
  return parents;
}

}  // namespace flamekit
