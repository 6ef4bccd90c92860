#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/commands/commands.h"
#include "cli/options/given_options.h"
#include "cli/options/input_options.h"
#include "cli/options/push_options.h"
#include "cli/querying/prompt.h"
#include "pipeline/querying.h"

namespace flamekit::cli {
namespace {

class QueryCommand {
 public:
  QueryCommand(CommandLine& command_line, Console& console)
      : command_line_(declare_statements(command_line)),
        console_(console),
        outputs_(command_line),
        push_(command_line),
        reports_(command_line, "Rows to show; 0 for all (default: all, but 1000 at a terminal)"),
        inputs_(command_line, console),
        picture_(command_line) {}

  void run() {
    if (std::optional<Pushing> pushing = push_.settle(inputs_.paths(), inputs_.view(), console_)) {
      if (outputs_.names_output() || reports_.names_style()) {
        throw UsageError("a result goes to one place; pass --push or an output, and not both");
      }
      Pusher pusher(*std::move(pushing), Pusher::Source::input, console_);
      return write_profile(pusher.open());
    }
    if (const std::optional<ReportDestination> table = choose_table()) return write_tables(*table);
    write_profile(outputs_.open("query", inputs_.paths(), inputs_.view(), picture_));
  }

 private:
  CommandLine& declare_statements(CommandLine& command_line) {
    command_line.option(
        "--sql", "STATEMENT", "What to ask (default: read standard input)",
        [this](const std::string& text) { text_ = text_ ? *text_ + "\n;" + text : text; });
    return command_line;
  }

  // `.json` alone is a table, but `.speedscope.json` is not.
  std::optional<ReportDestination> choose_table() const {
    constexpr size_t kRowsOfATerminal = 1000;
    const std::string& path = outputs_.path();
    const bool is_json = to_lower(without_compression_extension(path)).ends_with(".json");
    if (outputs_.names_format() || (is_json && !reports_.names_style() &&
                                    output_format_for_path(path).extensions != ".json")) {
      return std::nullopt;
    }
    return reports_.choose(path, inputs_.paths(),
                           path.empty() && output_terminal() ? kRowsOfATerminal : SIZE_MAX);
  }

  void check_standard_input_is_free() const {
    const Arguments& paths = inputs_.paths();
    if (!paths.empty() && std::ranges::count(paths, kStandardStream) == 0) return;
    throw UsageError("name a profile, or pass --sql and pipe one in; see flamekit query --help");
  }

  query::Script read_script() {
    if (text_) return {"--sql", *text_};
    check_standard_input_is_free();
    if (isatty(STDIN_FILENO) != 0) throw UsageError("to write a file, pass the statement in --sql");
    text_ = Input::open(std::string(kStandardStream)).read_all();
    return {kStandardInputName, *text_};
  }

  void write_profile(Destination destination) {
    if (!text_ && destination.format.name == "sqlite") {
      return destination.write(inputs_.load(destination.needs()), console_);
    }
    const query::Script script = read_script();
    Needs needs = needs_of_selecting(script);
    needs.places_in_names = destination.needs().places_in_names;
    const LoadedProfile loaded = inputs_.load(needs);
    // The result has its own metrics, of which the chosen one is the default.
    const query::Subject subject = subject_of(loaded.profile, loaded.origins,
                                              std::exchange(destination.options.view.metric, ""));
    destination.write(select_profile(subject, loaded.diagnostics, script, destination.needs()),
                      console_);
  }

  LoadedProfile load_and_report(Needs needs) const {
    LoadedProfile loaded = inputs_.load(needs);
    report_idle_options(given_options(command_line_), {}, "a table", loaded.diagnostics);
    console_.report(loaded.diagnostics);
    return loaded;
  }

  void write_tables(const ReportDestination& table) {
    const bool prompts = !text_ && isatty(STDIN_FILENO) != 0 && table.path == kStandardStream;
    if (prompts) check_standard_input_is_free();
    const query::Script script = prompts ? query::Script{} : read_script();
    const LoadedProfile loaded =
        load_and_report(prompts ? query::needs_of_any_statement()
                                : query::Database::survey(script).mentions.needs());
    query::Database database(subject_of(loaded.profile, loaded.origins, inputs_.view().metric));
    prompts ? prompt_for_statements(database, table, console_)
            : answer(database, script, table, console_);
  }

  std::optional<std::string> text_;
  const CommandLine& command_line_;
  Console& console_;
  OutputOptions outputs_;
  PushOptions push_;
  ReportOptions reports_;
  InputOptions inputs_;
  PictureOptions picture_;
};

int run_query(CommandLine& command_line, const Arguments& arguments, Console& console) {
  QueryCommand command(command_line, console);
  if (command_line.parse(arguments)) command.run();
  return kDone;
}

}  // namespace

const Command kQueryCommand{
    .name = "query",
    .summary = "Answers SQL about any profile, as a table or as another profile.",
    .examples = R"(
  flamekit query trace.json                 a prompt
  flamekit query trace.json --sql .tables   the tables and their columns
  flamekit query trace.json --sql 'SELECT name, max(dur) FROM span GROUP BY 1'
  flamekit query perf.data -o deep.svg --sql 'SELECT stack, weight
    FROM sample JOIN stack ON stack.id = stack WHERE depth > 50'
  flamekit query perf.data -o perf.sqlite   the tables, for other tools)",
    .usage = "INPUT... [--sql STATEMENT] [OPTIONS]",
    .featured = "--sql --output --csv --json --markdown --metric --thread --time",
    .body = run_query};

}  // namespace flamekit::cli
