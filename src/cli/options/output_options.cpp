#include "cli/options/output_options.h"

#include <unistd.h>

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "cli/options/fleet_options.h"
#include "cli/options/given_options.h"
#include "io/folder_sink.h"
#include "io/url.h"
#include "pipeline/named.h"

namespace flamekit::cli {
namespace {

bool names_device(const std::string& path) {
  return path.starts_with("/dev/") && !path.starts_with("/dev/shm/");
}

const OutputFormat& choose_format(const OutputFormat* named, const std::string& path) {
  if (named != nullptr) return *named;
  const bool has_no_extension_to_read =
      path.empty() || path == kStandardStream || names_device(path);
  return has_no_extension_to_read ? output_format_named("svg") : output_format_for_path(path);
}

// `runs/perf.txt.gz` gives `perf.html`, in the current folder.
std::string page_named_after(const std::string& subject) {
  std::filesystem::path name = "flame";
  if (!subject.empty() && subject != kStandardStream && !subject.starts_with("/dev/") &&
      !is_url(subject)) {
    std::string_view input = without_compression_extension(subject);
    take_suffix(input, ".xz");
    take_suffix(input, "/");
    name = base_name(input);
  }
  return name.replace_extension(subject.ends_with(".html") ? ".new.html" : ".html");
}

// `inner` need not exist.
bool is_within(const std::string& inner, const std::string& outer) {
  std::error_code missing;
  const std::filesystem::path whole = std::filesystem::absolute(inner, missing);
  for (auto part = weakly_canonical(whole, missing); part.has_relative_path();
       part = part.parent_path()) {
    if (std::filesystem::equivalent(part, outer, missing)) return true;
  }
  return false;
}

Output open_folder(const OutputFormat& format, const std::string& path, const Arguments& inputs) {
  if (path == kStandardStream || without_compression_extension(path) != path) {
    throw UsageError(std::string(format.name) +
                     " is a folder, which cannot be piped or compressed; pass -o with its name");
  }
  for (const std::string& input : inputs) {
    // Inside an input, it would be read as a part of that next time.
    if (is_within(path, input) || is_within(input, path)) {
      throw UsageError(path + ": the output would overlap an input; pass -o with another name");
    }
  }
  return Output(open_folder_sink(path, format.is_own_folder));
}

Output open_output(const OutputFormat& format, const std::string& path, const Arguments& inputs) {
  return format.is_own_folder == nullptr ? Output::open(path) : open_folder(format, path, inputs);
}

}  // namespace

bool is_stream(const std::string& path) {
  std::error_code missing;
  return path == kStandardStream || names_device(path) || std::filesystem::is_other(path, missing);
}

void refuse_to_replace_an_input(const std::string& output, const Arguments& inputs) {
  for (std::string input : inputs.empty() ? Arguments{std::string(kStandardStream)} : inputs) {
    if (input == kStandardStream) input = "/dev/stdin";
    std::error_code missing;
    if (std::filesystem::is_regular_file(input, missing) &&
        std::filesystem::equivalent(input, output, missing)) {
      throw UsageError(output + ": the output would replace an input; pass -o with another name");
    }
  }
}

void declare_sources(CommandLine& command_line, SourceOptions& sources) {
  command_line.flag("--embed-source", "Put source lines in the output, and instructions in a page",
                    sources.embeds);
  command_line.option("--source-root", "FOLDER", "Where they lie, if not where they were built",
                      sources.root);
}

Destination Destination::at(const std::string& other_path) const {
  return {format, options, other_path, true, open_output(format, other_path, {})};
}

void Destination::write(LoadedProfile loaded, Console& console, const Reason* said) {
  if (path != kStandardStream) console.show_progress([&] { return "Writing " + path; });
  Diagnostics diagnostics = write_profile(std::move(loaded), format, options, output);
  output.finish();
  console.clear_progress();
  if (said != nullptr) diagnostics.remove(*said);
  console.report(diagnostics);
}

OutputOptions::OutputOptions(CommandLine& command_line) : command_line_(command_line) {
  command_line.option("-o,--output", "FILE", "Where to write; its extension gives the format",
                      path_);
  command_line.option("--to", "FORMAT", "The output's format (default: svg, or html at a terminal)",
                      [this](const std::string& name) { format_ = &output_format_named(name); });
  command_line.suggest(names_of(output_formats()));
  command_line.flag("--annotate", "Mark kernel, JIT and inlined frames in folded output",
                    options_.folding.annotate);
  declare_sources(command_line, options_.drawing.sources);
  command_line.number(
      "--page-events", "Past so many, a page rounds their times (default: 2000000)", {1, 1e9},
      [this](double rows) { options_.drawing.most_page_rows = static_cast<size_t>(rows); });
}

Destination OutputOptions::open(const std::string& subject, const Arguments& inputs,
                                const ViewOptions& view, const PictureOptions& picture,
                                StandardOutput standard_output) const {
  const bool names_file = path_.empty() && format_ == nullptr &&
                          (standard_output == StandardOutput::taken || isatty(STDOUT_FILENO) != 0);
  const OutputFormat& format =
      names_file ? output_format_named("html") : choose_format(format_, path_);
  std::string path = path_;
  if (path.empty()) path = names_file ? page_named_after(subject) : kStandardStream;
  if (path == kStandardStream && format.content == Content::binary && output_terminal()) {
    throw UsageError(std::string(format.name) +
                     " is binary, and not for a terminal; pass -o with a file's name");
  }
  refuse_to_replace_an_input(path, inputs);
  WriteOptions options = options_;
  options.view = view;
  options.title = picture.title();
  options.drawing.svg = picture.svg();
  options.drawing.graph = picture.graph();
  options.given = given_options(command_line_);
  if (format.name.starts_with("otlp")) options.fleet = fleet_options(inputs);
  return {format, std::move(options), path, names_file, open_output(format, path, inputs)};
}

}  // namespace flamekit::cli
