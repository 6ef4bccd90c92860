// Where `diff` and `compare` write a difference: to a table, or to any format of profiles.
#pragma once

#include "cli/options/output_options.h"
#include "cli/options/report_options.h"

namespace flamekit::cli {

class DifferenceOutput {
 public:
  struct Options {
    const CommandLine& command_line;
    const OutputOptions& outputs;
    const ReportOptions* reports;  // null if it is known to be no table
    const PictureOptions& picture;
    const ViewOptions& view;
  };

  // Throws now if the output cannot be had, and not after the work.
  DifferenceOutput(const Options& options, const Arguments& inputs, size_t rows_for_people);

  const std::optional<ReportDestination>& table() const { return table_; }
  std::optional<RootBy> root() const { return root_; }
  bool takes_standard_output() const;

  // The first if there is a `table`, and else the second. Both print the diagnostics.
  void write(const Report& report, Diagnostics diagnostics, Console& console) const;
  void write(LoadedProfile difference, const std::string& title, Console& console,
             Answer answer = {});

 private:
  GivenOptions given_;
  std::optional<RootBy> root_;
  std::optional<ReportDestination> table_;
  std::optional<Destination> file_;
};

}  // namespace flamekit::cli
