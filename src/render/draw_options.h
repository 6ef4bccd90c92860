// All that a user can say about a picture. Each kind of picture takes a part of it.
#pragma once

#include "analysis/call_graph.h"
#include "render/source_files.h"
#include "render/svg/options.h"

namespace flamekit {

struct DrawOptions {
  SvgOptions svg;
  GraphLimits graph;
  SourceOptions sources;
  std::vector<std::string> answer;    // of `compare`, which a page shows above its graph
  size_t most_page_rows = 2'000'000;  // past it, a page rounds times
};

}  // namespace flamekit
