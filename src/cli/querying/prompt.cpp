#include "cli/querying/prompt.h"

#include <histedit.h>

#include <atomic>
#include <clocale>
#include <csignal>
#include <memory>

#include "base/error.h"
#include "base/text.h"
#include "io/shared_library.h"

namespace flamekit::cli {
namespace {

// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables): a signal's handler has no others
std::atomic<query::Database*> prompted_database;
std::atomic<bool> was_interrupted;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

class InterruptHandler {
 public:
  explicit InterruptHandler(query::Database& database) {
    prompted_database = &database;
    struct sigaction action{};
    action.sa_handler = [](int) {
      was_interrupted = true;
      prompted_database.load()->interrupt();
    };
    sigaction(SIGINT, &action, &before_);
  }
  InterruptHandler(const InterruptHandler&) = delete;
  InterruptHandler& operator=(const InterruptHandler&) = delete;
  ~InterruptHandler() { sigaction(SIGINT, &before_, nullptr); }

 private:
  struct sigaction before_{};
};

class Libedit {
  SharedLibrary library_{FLAMEKIT_LIBEDIT_FILE, "the prompt needs libedit",
                         "install it, or pass --sql"};

 public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is declared
#define FLAMEKIT_EDIT_FUNCTION(name) \
  decltype(&::name) name = library_.function<decltype(::name)>(#name)
  // NOLINTEND(bugprone-macro-parentheses)
  FLAMEKIT_EDIT_FUNCTION(el_init);
  FLAMEKIT_EDIT_FUNCTION(el_end);
  FLAMEKIT_EDIT_FUNCTION(el_set);
  FLAMEKIT_EDIT_FUNCTION(el_gets);
  FLAMEKIT_EDIT_FUNCTION(history_init);
  FLAMEKIT_EDIT_FUNCTION(history_end);
  FLAMEKIT_EDIT_FUNCTION(history);
#undef FLAMEKIT_EDIT_FUNCTION
};

// It writes to standard error, so that results can be redirected.
class LineEditor {
 public:
  LineEditor() {
    constexpr int kRememberedStatements = 1000;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the threads that read the profile have ended
    (void)std::setlocale(LC_CTYPE, "");  // or it drops what is not ASCII
    editor_.reset(api_.el_init("flamekit", stdin, stderr, stderr));
    api_.history(history_.get(), &event_, H_SETSIZE, kRememberedStatements);
    api_.el_set(editor_.get(), EL_EDITOR, "emacs");
    api_.el_set(editor_.get(), EL_HIST, api_.history, history_.get());
  }

  // With its line break. Nothing at Ctrl-D or Ctrl-C.
  std::optional<std::string> read(bool continues) {
    const auto first = +[](EditLine*) { return "sql> "; };
    const auto further = +[](EditLine*) { return "...> "; };
    api_.el_set(editor_.get(), EL_PROMPT, continues ? further : first);
    int size = 0;
    const char* line = api_.el_gets(editor_.get(), &size);
    if (line != nullptr) return line;
    (void)std::fputc('\n', stderr);
    return std::nullopt;
  }

  void remember(std::string statement) {
    statement.pop_back();
    api_.history(history_.get(), &event_, H_ENTER, statement.c_str());
  }

 private:
  Libedit api_;
  HistEvent event_{};
  std::unique_ptr<History, void (*)(History*)> history_{api_.history_init(), api_.history_end};
  std::unique_ptr<EditLine, void (*)(EditLine*)> editor_{nullptr, api_.el_end};
};

// Nothing when the user leaves.
std::optional<std::string> read_statement(LineEditor& editor) {
  std::string text;
  while (text.empty() || !query::is_complete(text)) {
    was_interrupted = false;
    const std::optional<std::string> line = editor.read(!text.empty());
    if (line ? query::asks_to_leave(*line) : !was_interrupted) return std::nullopt;
    if (!line) text.clear();
    if (line && !(text.empty() && trim(*line) == "\n")) text += *line;
  }
  editor.remember(text);
  return text;
}

}  // namespace

void prompt_for_statements(query::Database& database, const ReportDestination& destination,
                           Console& console) {
  LineEditor editor;
  const InterruptHandler handler(database);
  console.note("end a statement with ; and leave with Ctrl-D; .tables and .functions list those");
  while (const std::optional<std::string> text = read_statement(editor)) {
    try {
      answer(database, {"", *text}, destination, console);
    } catch (const UsageError& mistake) {
      console.error(mistake.what());
    }
  }
}

}  // namespace flamekit::cli
