#include "query/database.h"

#include <fmt/format.h>

#include "analysis/view.h"
#include "base/error.h"
#include "base/text.h"
#include "query/functions.h"
#include "query/virtual_table.h"

namespace flamekit::query {
namespace {

constexpr Reason kMixedMetrics{Severity::warning, "mixed-metrics",
                               "the statement mixes the rows of several metrics",
                               "pass --metric, or add WHERE metric = default_metric()"};

constexpr Reason kQuotedText{Severity::note, "quoted-text",
                             "this is no column, so it was taken for text",
                             "check its spelling, or put text in single quotes"};

constexpr std::string_view kListColumns =
    "SELECT t.name, c.name FROM (SELECT name FROM sqlite_schema UNION ALL SELECT name FROM "
    "sqlite_temp_schema) t, pragma_table_info(t.name) c";
constexpr std::string_view kListTables =
    "SELECT name AS \"table\", (SELECT group_concat(name, ', ') FROM pragma_table_info(t.name)) AS "
    "columns FROM sqlite_schema t WHERE type IN ('table', 'view')";

std::string quoted_text(std::string_view text) { return "'" + replace_all(text, "'", "''") + "'"; }

std::string list_functions() {
  std::vector<std::string> rows;
  for (const auto& [usage, meaning] : function_help()) {
    rows.push_back(fmt::format("({}, {})", quoted_text(usage), quoted_text(meaning)));
  }
  return fmt::format("SELECT column1 AS function, column2 AS gives FROM (VALUES {})",
                     join(rows, ", "));
}

// Past spaces and comments, so that a place is that of the statement itself. False at the end.
bool skip_to_statement(Script& script) {
  const std::string_view text = script.text;
  for (size_t& at = script.offset;;) {
    at = std::min(text.find_first_not_of(" \t\r\n;", at), text.size());
    if (!text.substr(at).starts_with("--")) return at < text.size();
    at = std::min(text.find('\n', at), text.size());
  }
}

// The authorizer would also name those that a `SELECT *` offers and nothing takes.
void note_wanted_columns(const Table& table, Mentions& mentions) {
  if (!table.wanted_columns) return;
  mentions.columns.emplace(table.name, "");
  for (size_t i = 0; i < table.columns.size(); ++i) {
    if ((*table.wanted_columns >> i & 1) != 0)
      mentions.columns.emplace(table.name, table.columns[i].name);
  }
}

}  // namespace

Needs needs_of_any_statement() {
  return {.timeline = true,
          .files = true,
          .locations = true,
          .tags = true,
          .symbols = true,
          .flows = true,
          .inputs = true,
          .whole_spans = true};
}

// Only what changes no other answer is left out: a trace's arguments are most of its bytes.
Needs Mentions::needs() const {
  Needs needs = needs_of_any_statement();
  needs.flows = has("flow");
  needs.tags = has("label") || has("sample", "labels") || has("span", "labels") ||
               has("allocation", "labels");
  return needs;
}

Statement::Statement(Database& database, sqlite3_stmt* handle, const Script& place)
    : database_(&database),
      handle_(handle, sqlite().finalize),
      place_(place),
      mentions_(database.mentions_) {
  for (int i = 0; i < sqlite().column_count(handle); ++i) {
    const std::string name = sqlite().column_name(handle, i);
    std::string distinct = name;
    for (int repeats = 1; std::ranges::count(columns_, distinct) > 0; ++repeats) {
      distinct = fmt::format("{}:{}", name, repeats);
    }
    columns_.push_back(distinct);
  }
}

bool Statement::step() {
  const int status = sqlite().step(handle_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_->refuse(place_);
  return status == SQLITE_ROW;
}

Value Statement::at(size_t column) const {
  return read_value(sqlite().column_value(handle_.get(), static_cast<int>(column)));
}

Database::Database(const Subject& subject)
    : subject_(subject), tables_(subject), connection_(open_connection(":memory:")) {
  const Sqlite& api = sqlite();
  sqlite3* connection = connection_.get();
  api.db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  // Inside a shell's single quotes, double ones are the easy way to write text.
  api.db_config(connection, SQLITE_DBCONFIG_DQS_DML, 1, nullptr);
  add_functions(connection, subject_);
  add_profile_module(connection, tables_.all());
  std::string set_up = "PRAGMA temp_store = MEMORY;";
  for (const Table& table : tables_.all()) {
    set_up += fmt::format("CREATE VIRTUAL TABLE {} USING profile;", table.name);
  }
  if (api.exec(connection, set_up.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) refuse({});
  const auto ask = [](void* self, int action, const char* first, const char* second, const char*,
                      const char*) {
    return static_cast<Database*>(self)->authorize(action, first != nullptr ? first : "",
                                                   second != nullptr ? second : "");
  };
  api.set_authorizer(connection, ask, this);
}

// VACUUM INTO asks to attach its file, too.
int Database::authorize(int action, std::string_view first, std::string_view second) {
  if (action == SQLITE_FUNCTION) mentions_.functions.insert(to_lower(second));
  const std::string name = to_lower(action == SQLITE_FUNCTION ? second : first);
  const bool only_describes = name.ends_with("_info") || name.ends_with("_list");
  const bool changes_ours =
      action == SQLITE_DROP_VTABLE ||
      (action == SQLITE_ALTER_TABLE && std::ranges::count(tables_.all(), second, &Table::name) > 0);
  const bool is_refused =
      changes_ours || action == SQLITE_ATTACH || (action == SQLITE_PRAGMA && !only_describes) ||
      (action == SQLITE_FUNCTION && (name == "load_extension" || name == "fts3_tokenizer"));
  return is_refused ? SQLITE_DENY : SQLITE_OK;
}

Survey Database::survey(Script script) {
  const Profile nothing = ProfileBuilder(needs_of_any_statement()).finish();
  Database database({nothing});
  Survey found;
  while (std::optional<Statement> statement = database.prepare(script)) {
    found.mentions.columns.merge(statement->mentions_.columns);
    found.last_columns = statement->columns();
    // Later statements may name what this one makes.
    if (sqlite().stmt_readonly(statement->handle_.get()) != 0) continue;
    while (statement->step()) continue;
  }
  return found;
}

std::optional<Statement> Database::prepare(Script& script) {
  std::optional<Statement> statement;
  while (!statement && skip_to_statement(script)) {
    statement = script.text[script.offset] == '.' ? prepare_command(script) : prepare_sql(script);
  }
  return statement;
}

// Nothing if all that it takes is a comment.
std::optional<Statement> Database::prepare_sql(Script& script) {
  const std::string_view rest = script.text.substr(script.offset);
  sqlite3_stmt* handle = nullptr;
  const char* tail = nullptr;
  mentions_ = {};
  for (Table& table : tables_.all()) table.wanted_columns.reset();
  const auto size = static_cast<int>(std::min<size_t>(rest.size(), INT32_MAX));
  if (sqlite().prepare_v2(connection_.get(), rest.data(), size, &handle, &tail) != SQLITE_OK) {
    refuse(script);
  }
  if (tail == rest.data()) throw UsageError(describe_mistake(script, {"this is not text", 0}, {}));

  const size_t start = script.offset;
  script.offset += static_cast<size_t>(tail - rest.data());
  if (handle == nullptr) return std::nullopt;
  for (const Table& table : tables_.all()) note_wanted_columns(table, mentions_);
  return Statement(*this, handle, {script.name, script.text.substr(0, script.offset), start});
}

std::optional<Statement> Database::prepare_command(Script& script) {
  std::string_view rest = script.text.substr(script.offset);
  std::string_view line = take_line(rest);
  take_suffix(line, ";");
  const Script place = script;
  script.offset = script.text.size() - (asks_to_leave(line) ? 0 : rest.size());
  if (asks_to_leave(line)) return std::nullopt;

  const std::string_view command = take_word(line);
  if (command != ".tables" && command != ".schema" && command != ".functions") {
    throw UsageError(
        describe_mistake(place, {"the commands are .tables, .functions and .quit"}, {}));
  }
  const std::string text = command == ".functions" ? list_functions() : std::string(kListTables);
  Script translated{script.name, text};
  std::optional<Statement> statement = prepare_sql(translated);
  if (statement) statement->place_ = {place.name, place.text.substr(0, place.offset), place.offset};
  return statement;
}

Statement Database::prepare_last(Script script) {
  std::optional<Statement> last = prepare(script);
  while (last) {
    if (last->columns().empty()) last->step();
    std::optional<Statement> next = prepare(script);
    if (!next) break;
    last = std::move(next);
  }
  if (!last || last->columns().empty()) throw UsageError("the last statement must be a SELECT");
  tables_.take_weighed_metrics();
  return *std::move(last);
}

Diagnostics Database::remarks_on(const Statement& statement) {
  const Mentions& mentions = statement.mentions();
  const bool adds_up = mentions.has("sample", "weight") ||
                       (mentions.has("sample") && mentions.functions.contains("count"));
  const std::set<MetricId> metrics = tables_.sample_metrics();
  Diagnostics remarks;
  if (adds_up && metrics.size() > 1 && !mentions.has("sample", "metric")) {
    remarks.report(kMixedMetrics, {}, join_metric_names(subject_.profile, metrics));
  }
  if (const std::string name = name_taken_for_text(statement.place_); !name.empty()) {
    remarks.report(kQuotedText, {}, excerpt(name));
  }
  return remarks;
}

std::string Database::name_taken_for_text(const Script& place) {
  const Sqlite& api = sqlite();
  const std::string_view text = place.text.substr(place.offset);
  if (!contains(text, "\"")) return "";
  sqlite3_stmt* handle = nullptr;
  api.db_config(connection_.get(), SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  api.prepare_v2(connection_.get(), text.data(), static_cast<int>(text.size()), &handle, nullptr);
  std::string_view cause = api.errmsg(connection_.get());
  // Later releases of SQLite quote the name, and add advice.
  const bool is_no_column = take_prefix(cause, "no such column: ");
  std::string name(take_prefix(cause, "\"") ? take_until(cause, '"') : cause);
  api.finalize(handle);
  api.db_config(connection_.get(), SQLITE_DBCONFIG_DQS_DML, 1, nullptr);
  return is_no_column ? name : "";
}

void Database::interrupt() { sqlite().interrupt(connection_.get()); }

Vocabulary Database::vocabulary() {
  Vocabulary known;
  const auto for_each_row = [this](std::string_view text, const auto& visit) {
    sqlite3_stmt* handle = nullptr;
    sqlite().prepare_v2(connection_.get(), text.data(), static_cast<int>(text.size()), &handle,
                        nullptr);
    const Statement rows(*this, handle, {});
    // A view that no longer works only cuts the list short.
    while (sqlite().step(handle) == SQLITE_ROW) {
      visit([&](size_t column) { return to_lower(std::get<std::string_view>(rows.at(column))); });
    }
  };
  for_each_row(kListColumns, [&](const auto& text) { known.columns[text(0)].push_back(text(1)); });
  for_each_row("PRAGMA function_list",
               [&](const auto& text) { known.functions.push_back(text(0)); });
  return known;
}

void Database::refuse(const Script& place) {
  const Sqlite& api = sqlite();
  if (api.errcode(connection_.get()) == SQLITE_NOMEM) throw std::bad_alloc();
  Mistake mistake{api.errmsg(connection_.get())};
  if (const int offset = api.error_offset(connection_.get()); offset >= 0) {
    // Inside a view, it is an offset into that view's text.
    if (place.offset + static_cast<size_t>(offset) <= place.text.size()) mistake.offset = offset;
  }
  throw UsageError(describe_mistake(place, mistake, vocabulary()));
}

bool is_complete(const std::string& text) {
  return trim(text).starts_with('.') || sqlite().complete(text.c_str()) != 0;
}

bool asks_to_leave(std::string_view line) {
  constexpr std::string_view kWords[] = {".quit", ".exit", ".q"};
  return std::ranges::count(kWords, trim(take_line(line))) > 0;
}

}  // namespace flamekit::query
