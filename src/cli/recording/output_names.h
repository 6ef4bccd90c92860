// The names of the further files that a recording writes, which follow its output's.
#pragma once

#include "pipeline/output_formats.h"

namespace flamekit::cli {

// `runs/cpu.pb.gz` is `runs/cpu` and `.pb.gz`.
struct OutputName {
  // A stream has no name to follow, so `subject` and the format's usual extension stand in.
  static OutputName of(const std::string& path, const OutputFormat& format,
                       const std::string& subject);

  std::string path() const { return stem + extension; }
  std::string folder() const;

  std::string stem;
  std::string extension;
};

// `cpu-0001.svg`, `cpu-0002.svg` and so on, after any that an earlier run has left.
class NumberedNames {
 public:
  explicit NumberedNames(OutputName name) : name_(std::move(name)) {}

  OutputName next();

 private:
  uint64_t highest_in_folder() const;

  OutputName name_;
  uint64_t last_ = 0;
};

}  // namespace flamekit::cli
