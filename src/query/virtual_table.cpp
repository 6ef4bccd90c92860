#include "query/virtual_table.h"

#include <algorithm>
#include <deque>
#include <new>

#include "query/plan.h"

namespace flamekit::query {
namespace {

// The rows that are still to come: a range of row numbers, or a range of an index.
struct Cursor : sqlite3_vtab_cursor {
  size_t row() const { return index == nullptr ? next : index[next]; }

  const uint32_t* index = nullptr;
  size_t next = 0;
  size_t end = 0;
};

// False if SQLite would convert one side to compare them, as it does for `id = '7'`.
bool is_comparable(const Column& column, const Value& value) {
  return std::holds_alternative<Null>(value) ||
         std::holds_alternative<std::string_view>(value) == (column.type == ColumnType::text);
}

class VirtualTable : public sqlite3_vtab {
 public:
  explicit VirtualTable(Table& table) : sqlite3_vtab{}, table_(table) {}

  const Table& table() const { return table_; }

  void plan(sqlite3_index_info& request) {
    table_.wanted_columns = table_.wanted_columns.value_or(0) | request.colUsed;
    const Plan plan = choose_plan(table_, request);
    auto known = std::ranges::find(plans_, plan, &UsedPlan::plan);
    if (known == plans_.end()) known = plans_.insert(known, {plan});
    // So that a statement gives its rows in the same order each time it is run.
    known->was_used = false;
    request.idxNum = static_cast<int>(known - plans_.begin());
  }

  void start(Cursor& cursor, size_t plan_number, std::span<sqlite3_value*> arguments) {
    UsedPlan& used = plans_[plan_number];
    const Plan& plan = used.plan;
    bool can_search = true;
    values_.clear();
    for (size_t i = 0; i < arguments.size(); ++i) {
      can_search &=
          is_comparable(*plan.conditions[i].column, values_.emplace_back(read_value(arguments[i])));
    }
    cursor = {cursor, nullptr, 0, table_.size()};
    if (std::ranges::count(values_, Value()) > 0) {
      cursor.end = 0;
    } else if (plan.picks_row()) {
      pick_row(cursor, values_.front());
    } else if (!can_search) {
      if (!plan.groups.empty()) show(cursor, index_by(plan.groups));
    } else if (plan.needs_index() || (!values_.empty() && std::exchange(used.was_used, true))) {
      // For one search, a scan is cheaper than an index. A second one is likely part of a join.
      show(cursor, search(used));
    }
  }

  void advance(Cursor& cursor) const {
    constexpr size_t kRowsAhead = 8;
    const size_t soon = ++cursor.next + kRowsAhead;
    if (cursor.index != nullptr && soon < cursor.end && table_.prefetch) {
      table_.prefetch(cursor.index[soon]);
    }
  }

 private:
  struct Index {
    std::vector<SortKey> keys;
    LargeVector<uint32_t> rows;
  };

  struct UsedPlan {
    Plan plan;
    bool was_used = false;
    std::optional<RowNumbers> index;
  };

  static void pick_row(Cursor& cursor, const Value& number) {
    const auto* row = std::get_if<int64_t>(&number);
    if (row == nullptr) return;
    cursor.next = std::min(static_cast<size_t>(*row), cursor.end);
    cursor.end = std::min(cursor.next + 1, cursor.end);
  }

  static void show(Cursor& cursor, RowNumbers rows) {
    cursor.index = rows.data();
    cursor.end = rows.size();
  }

  RowNumbers index_by(const std::vector<SortKey>& keys) {
    const auto known = std::ranges::find(indexes_, keys, &Index::keys);
    if (known != indexes_.end()) return known->rows;
    return indexes_.emplace_back(Index{keys, sort_rows(table_.size(), keys)}).rows;
  }

  RowNumbers search(UsedPlan& used) {
    if (!used.index) used.index = index_by(used.plan.index_keys());
    RowNumbers rows = *used.index;
    for (size_t i = 0; i < values_.size(); ++i) {
      const Condition& condition = used.plan.conditions[i];
      if (condition.bounds_below) rows = rows_from(rows, *condition.column, values_[i]);
      if (condition.bounds_above) rows = rows_up_to(rows, *condition.column, values_[i]);
    }
    return rows;
  }

  Table& table_;
  std::vector<UsedPlan> plans_;
  std::deque<Index> indexes_;
  std::vector<Value> values_;
};

// SQLite hands back the objects that it was given, as their bases.
// NOLINTBEGIN(cppcoreguidelines-pro-type-static-cast-downcast)
VirtualTable& whole(sqlite3_vtab* table) { return *static_cast<VirtualTable*>(table); }
Cursor& whole(sqlite3_vtab_cursor* cursor) { return *static_cast<Cursor*>(cursor); }
// NOLINTEND(cppcoreguidelines-pro-type-static-cast-downcast)

// Running out of memory is all that can go wrong in these.
template <class Work>
int status_of(const Work& work) {
  try {
    work();
    return SQLITE_OK;
  } catch (const std::bad_alloc&) {
    return SQLITE_NOMEM;
  }
}

int connect_table(sqlite3* connection, void* all, int /*count*/, const char* const* arguments,
                  sqlite3_vtab** made, char** /*error*/) {
  auto& tables = *static_cast<std::vector<Table>*>(all);
  const auto table = std::ranges::find(tables, std::string_view(arguments[2]), &Table::name);
  if (table == tables.end()) return SQLITE_ERROR;
  return status_of([&] {
    sqlite().declare_vtab(connection, ("CREATE TABLE x" + table->declaration()).c_str());
    *made = new VirtualTable(*table);
  });
}

constexpr sqlite3_module kProfileModule{
    .xCreate = connect_table,
    .xConnect = connect_table,
    .xBestIndex =
        [](sqlite3_vtab* table, sqlite3_index_info* request) {
          return status_of([&] { whole(table).plan(*request); });
        },
    .xDisconnect = [](sqlite3_vtab* table) { return status_of([&] { delete &whole(table); }); },
    .xDestroy = [](sqlite3_vtab* table) { return status_of([&] { delete &whole(table); }); },
    .xOpen = [](sqlite3_vtab*,
                sqlite3_vtab_cursor** made) { return status_of([&] { *made = new Cursor{}; }); },
    .xClose = [](sqlite3_vtab_cursor* cursor) { return status_of([&] { delete &whole(cursor); }); },
    .xFilter =
        [](sqlite3_vtab_cursor* cursor, int plan, const char*, int count, sqlite3_value** values) {
          return status_of([&] {
            whole(cursor->pVtab)
                .start(whole(cursor), static_cast<size_t>(plan),
                       {values, static_cast<size_t>(count)});
          });
        },
    .xNext =
        [](sqlite3_vtab_cursor* cursor) {
          return status_of([&] { whole(cursor->pVtab).advance(whole(cursor)); });
        },
    .xEof =
        [](sqlite3_vtab_cursor* cursor) { return whole(cursor).next >= whole(cursor).end ? 1 : 0; },
    .xColumn =
        [](sqlite3_vtab_cursor* cursor, sqlite3_context* call, int number) {
          const Column& column = whole(cursor->pVtab).table().columns[static_cast<size_t>(number)];
          const size_t row = whole(cursor).row();
          if (column.note_read) column.note_read(row);
          return status_of([&] { give_value(call, column.at(row)); });
        },
    .xRowid =
        [](sqlite3_vtab_cursor* cursor, sqlite3_int64* row) {
          *row = static_cast<sqlite3_int64>(whole(cursor).row());
          return SQLITE_OK;
        }};

}  // namespace

void add_profile_module(sqlite3* connection, std::vector<Table>& tables) {
  sqlite().create_module(connection, "profile", &kProfileModule, &tables);
}

}  // namespace flamekit::query
