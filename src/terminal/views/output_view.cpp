// The last lines that a recorded command has printed.
#include "base/text.h"
#include "terminal/views/list_view.h"

namespace flamekit::terminal {
namespace {

// Colours and moves of the cursor go, and a line that was written over keeps its last state.
std::string as_plain_line(std::string_view line) {
  static const Pattern codes(R"(\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b]*(\a|\x1b\\)|\([0-Z]))");
  while (take_suffix(line, "\r")) {
  }
  return replace_all(codes.replace_in(std::string(line.substr(line.rfind('\r') + 1)), ""), "\t",
                     "    ");
}

class OutputView final : public ListView {
 public:
  OutputView(Workspace& workspace, const Recording& recording)
      : ListView(workspace), recording_(recording) {}

  Caption caption() override { return {"", "All of it is printed when you leave"}; }
  std::string_view hints() const override { return "Enter type a line for it  / search"; }

 private:
  // It follows the output only while the cursor is on the last line.
  std::optional<size_t> update() override {
    if (cursor() + 1 < size()) return std::nullopt;
    std::string output = recording_.latest_output();
    if (output == output_) return std::nullopt;
    output_ = std::move(output);
    lines_.clear();
    for (std::string_view rest = output_; !rest.empty();)
      lines_.push_back(as_plain_line(take_line(rest)));
    return lines_.size() - 1;
  }

  size_t size() const override { return lines_.size(); }
  std::vector<ListColumn> columns() override { return {{"Output", ColumnKind::code}}; }
  ListRow row_at(size_t row) override { return {{{lines_[row]}}}; }
  std::string_view searched_text(size_t row) const override { return lines_[row]; }
  std::string notice() override { return "Nothing has been printed yet."; }

  const Recording& recording_;
  std::string output_;
  std::vector<std::string> lines_;
};

}  // namespace

std::unique_ptr<View> make_output_view(Workspace& workspace, const Recording& recording) {
  return std::make_unique<OutputView>(workspace, recording);
}

}  // namespace flamekit::terminal
