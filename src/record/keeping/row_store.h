// Holds a recording's raw rows on disk until they are written. What the disk refuses stays in
// memory.
#pragma once

#include <functional>

#include "io/file.h"
#include "sampling/raw_samples.h"

namespace flamekit {

class RowStore {
 public:
  // Its file has no name. The temporary folder is the second choice, as that is often memory.
  explicit RowStore(std::string folder) : folder_(std::move(folder)) {}

  void add(const sampling::RawRows& rows);

  // In the order in which they came. A forked copy may do this while the original goes on adding.
  void for_each(const std::function<void(sampling::RawRows&)>& visit) const;

 private:
  void write_out();

  std::string folder_;
  std::optional<File> file_;
  std::vector<uint32_t> written_sizes_;
  std::vector<std::string> unwritten_;
  bool has_failed_ = false;
};

}  // namespace flamekit
