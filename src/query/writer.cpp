#include "query/writer.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/unicode.h"
#include "io/scratch_folder.h"
#include "query/model_tables.h"
#include "query/virtual_table.h"

namespace flamekit::query {
namespace {

// Other tools lack our functions.
constexpr std::string_view kFoldedView = R"(
CREATE VIEW folded(stack, text) AS
WITH RECURSIVE path(id, text) AS (
  SELECT s.id, replace(f.name, ';', ':') FROM stack s JOIN frame f ON f.id = s.frame
  WHERE s.parent IS NULL
  UNION ALL
  SELECT s.id, p.text || ';' || replace(f.name, ';', ':')
  FROM path p JOIN stack s ON s.parent = p.id JOIN frame f ON f.id = s.frame)
SELECT 0, '[no stack]' UNION ALL SELECT id, text FROM path;
CREATE INDEX main.stack_by_parent ON stack(parent);
CREATE INDEX main.label_by_labels ON label(labels);)";

// Python, for one, refuses to read text that is not UTF-8.
void mend_text(Column& column) {
  column.at = [at = column.at, mended = std::string()](size_t row) mutable -> Value {
    const Value value = at(row);
    const auto* text = std::get_if<std::string_view>(&value);
    return text != nullptr ? Value(mended = valid_utf8(*text)) : value;
  };
}

void save_tables(std::vector<Table>& tables, const std::string& path) {
  std::string script = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN;";
  for (Table& table : tables) {
    std::ranges::for_each(table.columns, mend_text);
    script += fmt::format(
        "CREATE VIRTUAL TABLE temp.{0} USING profile; CREATE TABLE main.{0}{1};"
        "INSERT INTO main.{0} SELECT * FROM temp.{0}; DROP TABLE temp.{0};",
        table.name, table.declaration());
  }
  script.append(kFoldedView).append("COMMIT");

  const Connection connection = open_connection(path);
  add_profile_module(connection.get(), tables);
  if (sqlite().exec(connection.get(), script.c_str(), nullptr, nullptr, nullptr) != SQLITE_OK) {
    throw Error(fmt::format("{}: cannot write: {}; set TMPDIR to a folder with room for it", path,
                            sqlite().errmsg(connection.get())));
  }
}

// SQLite seeks as it writes, and an Output cannot.
void write_database(WriteContext& context) {
  const ScratchFolder folder(temporary_folder());
  const std::string path = folder.path() / "profile.sqlite";
  const bool is_chosen = !context.view.metric.empty();
  ModelTables tables({context.profile, context.origins, context.metric, is_chosen, is_chosen});
  save_tables(tables.all(), path);

  File file = File::open_for_reading(path);
  std::vector<char> block(size_t{256} * 1024);
  while (const size_t size = file.read(block)) context.output.write({block.data(), size});
  context.wrote_all_metrics();
}

}  // namespace

const Writer kSqliteWriter{.carries = Details::all(),
                           .carries_symbols = CarriedSymbols::beside_names,
                           .carries_spans = true,
                           .carries_empty_stacks = true,
                           .carries_inputs = true,
                           .lists_spans = true,
                           .shapes_stacks = true,
                           .takes = {},
                           .write = write_database};

}  // namespace flamekit::query
