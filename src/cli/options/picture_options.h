// The options that say how a picture looks.
#pragma once

#include "analysis/call_graph.h"
#include "console/command_line.h"
#include "render/svg/options.h"

namespace flamekit::cli {

class PictureOptions {
 public:
  explicit PictureOptions(CommandLine& command_line);

  // A user's rules come before the palette's, wherever `--colors` stood.
  SvgOptions svg() const;
  const std::string& title() const { return title_; }
  const GraphLimits& graph() const { return graph_; }

 private:
  std::string title_;
  SvgOptions svg_;
  GraphLimits graph_;
  std::string palette_;
};

}  // namespace flamekit::cli
