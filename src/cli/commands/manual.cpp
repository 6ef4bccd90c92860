#include "cli/commands/manual.h"

#include <fmt/format.h>

#include "base/release.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "compat/scripts.h"

namespace flamekit::cli {
namespace {

constexpr std::string_view kDescription = R"(.SH DESCRIPTION
flamekit records or reads a profile, and draws, explores, compares or converts it.
An input's format is found from its content.
Several inputs are merged; with none, standard input is read.
The output's format comes from \fB\-\-to\fR, or else from the extension of \fB\-o\fR.
Without either, an SVG goes to standard output;
if that is a terminal, a page named after the input is written instead.
.PP
Input is never passed over silently, and an output file appears whole or not at all.
)";

constexpr std::string_view kClosing = R"(.SH ENVIRONMENT
.TP
.B NO_COLOR
Turns colour off.
.TP
.B TMPDIR
Where temporary files go.
.TP
.B DEBUGINFOD_URLS
The servers that \fB\-\-debuginfod\fR may ask.
.SH EXIT STATUS
.TP
.B 0
Done, perhaps with warnings.
\fBrecord\fR passes on the status of its command.
.TP
.B 1
An input could not be read, or the output could not be written.
.TP
.B 2
The command line is wrong.
.TP
.B 3
\fBdiff \-\-fail\-above\fR found a regression.
.SH SEE ALSO
The whole manual is installed in
.IR share/doc/flamekit .
)";

std::string roff(std::string_view text) {
  constexpr std::pair<std::string_view, std::string_view> kEscapes[] = {
      {"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"^", "\\(ha"}, {"…", "..."}};
  std::string escaped(text);
  for (const auto& [plain, escape] : kEscapes) escaped = replace_all(escaped, plain, escape);
  return escaped;
}

std::string roff_block(std::string_view lines) {
  take_prefix(lines, "\n");
  take_suffix(lines, "\n");
  return fmt::format(".sp\n.nf\n{}\n.fi\n", roff(lines));
}

std::string roff_options(const std::vector<OptionInfo>& options, std::string_view section) {
  std::string text;
  for (const OptionInfo& option : options) {
    if (option.section != section) continue;
    text += fmt::format(".TP\n\\fB{}\\fR{}\n{}\n", roff(join(option.names, ", ")),
                        option.value_name.empty() ? "" : " \\fI" + roff(option.value_name) + "\\fR",
                        roff(option.help));
  }
  return text;
}

// A section of options is the same in every command that has it, and so is written once.
class OptionGroups {
 public:
  // Returns the titles of those among `options`.
  std::vector<std::string> add(const std::vector<OptionInfo>& options) {
    std::vector<std::string> titles;
    for (const OptionInfo& option : options) {
      const std::string& title = option.section;
      if (title == kFirstSection || std::ranges::count(titles, title) > 0) continue;
      titles.push_back(title);
      const std::string heading = fmt::format(".SS {}\n", title);
      if (!contains(text_, heading)) text_ += heading + roff_options(options, title);
    }
    return titles;
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

std::string roff_scripts() {
  std::string text =
      ".SH DROP-IN SCRIPTS\nRun through a link with one of these names, flamekit is that script of "
      "FlameGraph.\nThe links are installed in\n.IR libexec/flamekit ;\nput that folder on PATH.\n";
  std::string names;
  for (const compat::Script& script : compat::drop_in_scripts())
    names += fmt::format("  {}\n", script.name);
  return text + roff_block(names);
}

}  // namespace

std::string manual_page() {
  std::string synopsis;
  std::string described;
  OptionGroups groups;
  for (const Command* command : commands()) {
    const std::vector<OptionInfo> options = command->options();
    synopsis += fmt::format("{}\\fB{}\\fR {}\n", synopsis.empty() ? "" : ".br\n",
                            command->program(), roff(command->usage));
    described += fmt::format(".SS {}\n{}\n{}{}", command->name, roff(command->summary),
                             roff_block(command->examples), roff_options(options, kFirstSection));
    if (const std::vector<std::string> titles = groups.add(options); !titles.empty()) {
      described +=
          fmt::format(".PP\nIt also takes these groups of options:\n{}.\n", join(titles, ", "));
    }
  }
  return fmt::format(
      ".TH FLAMEKIT 1 \"\" \"flamekit {}\"\n"
      ".SH NAME\nflamekit \\- record, draw, compare and convert profiles\n"
      ".SH SYNOPSIS\n{}{}.SH COMMANDS\n{}.SH OPTIONS\n{}"
      ".SH FORMATS\nAny input converts to any output.\n{}{}{}",
      release_number(), synopsis, kDescription, described, groups.text(),
      roff_block(list_formats()), roff_scripts(), kClosing);
}

}  // namespace flamekit::cli
