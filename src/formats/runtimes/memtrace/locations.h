// The source locations that backtraces name by a 64-bit code.
#pragma once

#include <string>
#include <vector>

#include "base/bytes.h"
#include "formats/reader.h"

namespace flamekit::memtrace {

// The names that a domain used last, the latest first. An event names them by their places.
struct RecentFunction {
  std::string name;
};
struct RecentFile {
  std::string name;
  std::vector<RecentFunction> functions;
};
using RecentFiles = std::vector<RecentFile>;

class Locations {
 public:
  // OCaml's own names for its functions need no tidying.
  explicit Locations(ReadContext& context) : profile_(context.profile) {}

  // Reads a location event.
  void define(ByteReader& event, RecentFiles& recent);

  // A function and then those inlined into it; none for code without debug information. Null if
  // the code is not defined.
  const std::vector<FrameId>* frames(uint64_t code) const;

 private:
  ProfileBuilder& profile_;
  HashMap<uint64_t, std::vector<FrameId>> frames_;
};

}  // namespace flamekit::memtrace
