// The copy of /proc/self/maps that ends a gperftools profile.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/describe.h"

namespace flamekit::gperftools {

class MemoryMap {
 public:
  // The format has its readers pass over lines that are no mappings.
  explicit MemoryMap(std::string_view text);

  // A frame without a name. It has a module if the address lies in one.
  FrameInfo frame_at(uint64_t address) const;

 private:
  struct Region {
    Mapping mapping;
    std::string path;
    std::string build_id;
  };

  void add_line(std::string_view line, std::string_view build);

  std::vector<Region> regions_;  // by their start
};

}  // namespace flamekit::gperftools
