// Locations for frames that come with their names, as an interpreter's do.
#pragma once

#include "sampling/symbolizer/locations.h"

namespace flamekit::sampling {

class NamedCode {
 public:
  explicit NamedCode(Locations& locations) : locations_(locations) {}

  FrameId locate(std::string_view module, const SourceFrame& frame, FrameKind kind,
                 SymbolKind symbols);

 private:
  Locations& locations_;
  HashMap<std::tuple<std::string, FrameKind, SymbolKind>, ImageId> images_;
};

}  // namespace flamekit::sampling
