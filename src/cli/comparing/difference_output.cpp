#include "cli/comparing/difference_output.h"

#include "cli/options/given_options.h"
#include "pipeline/compare.h"

namespace flamekit::cli {

DifferenceOutput::DifferenceOutput(const Options& options, const Arguments& inputs,
                                   size_t rows_for_people)
    : given_(given_options(options.command_line)), root_(options.view.root) {
  const OutputOptions& outputs = options.outputs;
  if (options.reports != nullptr && !outputs.names_format())
    table_ = options.reports->choose(outputs.path(), inputs, rows_for_people);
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

void DifferenceOutput::write(LoadedProfile difference, const std::string& title, Console& console,
                             Answer answer) {
  if (!file_) return;
  if (file_->options.title.empty()) file_->options.title = title;
  file_->options.view.root = difference.profile.default_root;
  const Reason* said = answer.lines.empty() ? nullptr : &kCompared;
  file_->options.drawing.answer = std::move(answer);
  file_->write(std::move(difference), console, said);
}

}  // namespace flamekit::cli
