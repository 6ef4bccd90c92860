#include "cli/commands/commands.h"
#include "pipeline/input_formats.h"
#include "pipeline/output_formats.h"
#include "render/text_table.h"

namespace flamekit::cli {
namespace {

int run_formats(CommandLine& command_line, const Arguments& arguments, Console& /*console*/) {
  if (!command_line.parse(arguments)) return kDone;

  print_result(list_formats());
  return kDone;
}

}  // namespace

std::string list_formats() {
  std::vector<std::vector<std::string>> rows;
  for (const InputFormat& format : input_formats()) {
    rows.push_back({std::string(format.name), std::string(format.description)});
  }
  std::sort(rows.begin(), rows.end());
  TextTable inputs("ll", "  ");
  for (auto& row : rows) inputs.add(std::move(row));

  TextTable outputs("lll", "  ");
  for (const OutputFormat& format : output_formats()) {
    outputs.add({std::string(format.name), std::string(format.extensions),
                 std::string(format.description)});
  }
  return "Reads (--from), plain or as gzip, zstd or xz:\n" + inputs.to_string() +
         "\nWrites (--to, or by extension; add .gz or .zst to compress):\n" + outputs.to_string();
}

const Command kFormatsCommand{.name = "formats",
                              .summary = "Lists the formats that flamekit reads and writes.",
                              .examples = R"(
  flamekit formats)",
                              .usage = "",
                              .featured = "",
                              .body = run_formats};

}  // namespace flamekit::cli
