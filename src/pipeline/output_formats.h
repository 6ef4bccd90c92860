// The one table of formats that flamekit writes.
#pragma once

#include <span>
#include <string_view>

#include "formats/reader.h"
#include "formats/writer.h"
#include "model/stored_rows.h"

namespace flamekit {

struct OutputFormat {
  std::string_view name;
  std::string_view extensions;  // with spaces between; the usual one first
  std::string_view description;
  const Writer& writer;
  Content content = Content::text;

  // Only for a format that is a folder: true if the one at `path` is an earlier output.
  bool (*is_own_folder)(const std::string& path) = nullptr;

  // Only for a format that keeps times, and can be written from rows that are not all in memory.
  void (*write_streamed)(WriteContext& context, const TableStream& rows) = nullptr;
};

std::span<const OutputFormat> output_formats();

// Both throw UsageError, listing the choices.
const OutputFormat& output_format_named(std::string_view name);
const OutputFormat& output_format_for_path(std::string_view path);

}  // namespace flamekit
