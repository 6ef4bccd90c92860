// A profile as an SQLite database in memory. Its statements can make tables and views of their own,
// but cannot change the profile, touch a file or load an extension.
#pragma once

#include <memory>

#include "model/builder.h"
#include "model/diagnostics.h"
#include "query/mistakes.h"
#include "query/model_tables.h"

struct sqlite3;
struct sqlite3_stmt;

namespace flamekit::query {

// What statements read and call, directly or through a view.
struct Mentions {
  bool has(const std::string& table, const std::string& column = "") const {
    return columns.contains({table, column});
  }

  // What a profile must be read with to answer them.
  Needs needs() const;

  std::set<std::pair<std::string, std::string>> columns;  // a table, and a column or ""
  std::set<std::string> functions;
};

// What a profile must be read with to answer any statement.
Needs needs_of_any_statement();

struct Survey {
  Mentions mentions;
  std::vector<std::string> last_columns;  // of the last statement
};

class Database;

class Statement {
 public:
  // No two are alike. Empty for a statement that gives no rows, such as CREATE VIEW.
  const std::vector<std::string>& columns() const { return columns_; }
  const Mentions& mentions() const { return mentions_; }

  // Moves to the next row, if there is one. Throws UsageError.
  bool step();
  Value at(size_t column) const;

 private:
  friend class Database;

  Statement(Database& database, sqlite3_stmt* handle, const Script& place);

  Database* database_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> handle_;
  Script place_;
  std::vector<std::string> columns_;
  Mentions mentions_;
};

class Database {
 public:
  explicit Database(const Subject& subject);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;

  // Finds the mistakes in a script, and what it names, before any profile has been read.
  static Survey survey(Script script);

  const Subject& subject() const { return subject_; }
  ModelTables& tables() { return tables_; }

  // The script's next statement, which must not outlive its text. Throws UsageError.
  std::optional<Statement> prepare(Script& script);

  // Prepares the last statement, once the earlier ones have made what they make. Throws UsageError.
  Statement prepare_last(Script script);

  // What is doubtful about a statement that has run, such as that it adds up unlike metrics.
  Diagnostics remarks_on(const Statement& statement);

  // Makes the statement that is running fail. A signal's handler may call it.
  void interrupt();

 private:
  friend class Statement;

  int authorize(int action, std::string_view first, std::string_view second);
  std::optional<Statement> prepare_sql(Script& script);
  std::optional<Statement> prepare_command(Script& script);
  std::string name_taken_for_text(const Script& place);
  Vocabulary vocabulary();
  [[noreturn]] void refuse(const Script& place);

  Subject subject_;
  ModelTables tables_;
  Mentions mentions_;  // of the statement that is being prepared
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

// True if the text ends a statement or a dot command, so that a prompt need not ask for more.
bool is_complete(const std::string& text);

// True for `.quit`, which also ends a script.
bool asks_to_leave(std::string_view line);

}  // namespace flamekit::query
