// The one table of formats that flamekit writes.
#pragma once

#include <span>
#include <string_view>

#include "analysis/call_graph.h"
#include "analysis/view.h"
#include "io/output.h"
#include "pipeline/load.h"
#include "pipeline/source_files.h"
#include "render/svg/options.h"

namespace flamekit {

struct WriteOptions {
  ViewOptions view;
  SvgOptions svg;
  GraphLimits graph;
  SourceOptions sources;
  size_t most_page_rows = 2'000'000;  // past it, a page rounds times
  bool keeps_baseline = false;        // folded stacks get two weights
  bool annotate = false;              // folded frames get `_[k]`-style suffixes
};

struct OutputFormat {
  std::string_view name;
  std::string_view extensions;  // with spaces between; the usual one first
  std::string_view description;
  Needs (*needs)(const WriteOptions& options);

  // Adds to the profile's diagnostics what the format could not carry.
  void (*write)(LoadedProfile& loaded, const WriteOptions& options, Output& output);

  Content content = Content::text;

  // Only for a format that is a folder: true if the one at `path` is an earlier output.
  bool (*is_own_folder)(const std::string& path) = nullptr;
};

std::span<const OutputFormat> output_formats();

// Both throw UsageError, listing the choices.
const OutputFormat& output_format_named(std::string_view name);
const OutputFormat& output_format_for_path(std::string_view path);

}  // namespace flamekit
