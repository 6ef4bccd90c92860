// The options that say where a profile is written, and as what.
#pragma once

#include "cli/options/picture_options.h"
#include "console/console.h"
#include "pipeline/write.h"

namespace flamekit::cli {

// An output that is open, so that a bad path is found before a long read, or a pipe's only one.
struct Destination {
  Needs needs() const { return needs_of(format, options); }

  // The same output, opened under another name.
  Destination at(const std::string& other_path) const;

  // Also prints what there is to say about the profile, unless that has been `said`.
  void write(LoadedProfile loaded, Console& console, const Reason* said = nullptr);

  const OutputFormat& format;
  WriteOptions options;
  std::string path;
  bool was_named_for_user = false;
  Output output;
};

enum class StandardOutput : uint8_t { ours, taken };

class OutputOptions {
 public:
  explicit OutputOptions(CommandLine& command_line);

  const std::string& path() const { return path_; }
  const SourceOptions& sources() const { return options_.drawing.sources; }
  bool names_format() const { return format_ != nullptr; }
  bool names_output() const { return names_format() || !path_.empty(); }

  // Unless the options say where, the output goes to standard output; or, if that is a terminal or
  // is taken, to a page named after `subject`. It never replaces one of `inputs`.
  Destination open(const std::string& subject, const Arguments& inputs, const ViewOptions& view,
                   const PictureOptions& picture,
                   StandardOutput standard_output = StandardOutput::ours) const;

 private:
  const CommandLine& command_line_;
  std::string path_;
  const OutputFormat* format_ = nullptr;
  WriteOptions options_;
};

// Standard output, a device or a pipe: what is written there is no file to come back to.
bool is_stream(const std::string& path);

void declare_sources(CommandLine& command_line, SourceOptions& sources);

// Throws UsageError.
void refuse_to_replace_an_input(const std::string& output, const Arguments& inputs);

}  // namespace flamekit::cli
