// All that a user can say about a picture. Each kind of picture takes a part of it.
#pragma once

#include "analysis/call_graph.h"
#include "render/source_files.h"
#include "render/svg/options.h"

namespace flamekit {

// What `compare` has found, which a page shows above its graph.
struct Answer {
  std::vector<std::string> lines;   // the verdict first
  std::vector<std::string> causes;  // names of functions
};

struct DrawOptions {
  SvgOptions svg;
  GraphLimits graph;
  SourceOptions sources;
  Answer answer;
  size_t most_page_rows = 2'000'000;  // past it, a page rounds times
};

}  // namespace flamekit
