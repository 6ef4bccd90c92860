#include "cli/comparing/difference_output.h"

#include "cli/options/given_options.h"

namespace flamekit::cli {

DifferenceOutput::DifferenceOutput(const Options& options, const Arguments& inputs,
                                   size_t rows_for_people)
    : given_(given_options(options.command_line)), root_(options.view.root) {
  const OutputOptions& outputs = options.outputs;
  if (!outputs.names_format())
    table_ = options.reports.choose(outputs.path(), inputs, rows_for_people);
  if (table_) {
    if (!is_stream(table_->path)) Output::open(table_->path);  // unfinished, it leaves nothing
    return;
  }
  file_.emplace(outputs.open("diff", inputs,
                             {.reverse = options.view.reverse, .zoom = options.view.zoom},
                             options.picture));
  file_->options.folding.keeps_baseline = true;
}

bool DifferenceOutput::takes_standard_output() const {
  const std::string path = table_ ? table_->path : file_ ? file_->path : "";
  return path == kStandardStream || path == "/dev/stdout";
}

void DifferenceOutput::write(const Report& report, Diagnostics diagnostics,
                             Console& console) const {
  report_idle_options(given_, {}, "a table", diagnostics);
  if (table_) table_->write(report);
  console.report(diagnostics);
}

void DifferenceOutput::write(LoadedProfile difference, Console& console,
                             std::vector<std::string> answer) {
  if (!file_) return;
  file_->options.view.root = difference.profile.default_root;
  file_->options.drawing.answer = std::move(answer);
  file_->write(std::move(difference), console);
}

}  // namespace flamekit::cli
