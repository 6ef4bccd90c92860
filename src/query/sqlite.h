// The system's SQLite, loaded when it is first needed, and the passing of values to and from it.
#pragma once

#include <sqlite3.h>

#include <memory>

#include "io/shared_library.h"
#include "query/value.h"

namespace flamekit::query {

class Sqlite {
  SharedLibrary library_{FLAMEKIT_SQLITE_FILE, "SQL needs SQLite 3.38 or later", "install it"};

 public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is declared
#define FLAMEKIT_SQLITE_FUNCTION(name) \
  decltype(&sqlite3_##name) name = library_.function<decltype(sqlite3_##name)>("sqlite3_" #name)
  // NOLINTEND(bugprone-macro-parentheses)
  FLAMEKIT_SQLITE_FUNCTION(open_v2);
  FLAMEKIT_SQLITE_FUNCTION(close_v2);
  FLAMEKIT_SQLITE_FUNCTION(db_config);
  FLAMEKIT_SQLITE_FUNCTION(exec);
  FLAMEKIT_SQLITE_FUNCTION(set_authorizer);
  FLAMEKIT_SQLITE_FUNCTION(interrupt);
  FLAMEKIT_SQLITE_FUNCTION(errcode);
  FLAMEKIT_SQLITE_FUNCTION(errmsg);
  FLAMEKIT_SQLITE_FUNCTION(error_offset);
  FLAMEKIT_SQLITE_FUNCTION(complete);
  FLAMEKIT_SQLITE_FUNCTION(prepare_v2);
  FLAMEKIT_SQLITE_FUNCTION(step);
  FLAMEKIT_SQLITE_FUNCTION(finalize);
  FLAMEKIT_SQLITE_FUNCTION(stmt_readonly);
  FLAMEKIT_SQLITE_FUNCTION(column_count);
  FLAMEKIT_SQLITE_FUNCTION(column_name);
  FLAMEKIT_SQLITE_FUNCTION(column_value);
  FLAMEKIT_SQLITE_FUNCTION(value_type);
  FLAMEKIT_SQLITE_FUNCTION(value_int64);
  FLAMEKIT_SQLITE_FUNCTION(value_double);
  FLAMEKIT_SQLITE_FUNCTION(value_text);
  FLAMEKIT_SQLITE_FUNCTION(value_bytes);
  FLAMEKIT_SQLITE_FUNCTION(result_null);
  FLAMEKIT_SQLITE_FUNCTION(result_int64);
  FLAMEKIT_SQLITE_FUNCTION(result_double);
  FLAMEKIT_SQLITE_FUNCTION(result_text64);
  FLAMEKIT_SQLITE_FUNCTION(result_error);
  FLAMEKIT_SQLITE_FUNCTION(result_error_nomem);
  FLAMEKIT_SQLITE_FUNCTION(create_function_v2);
  FLAMEKIT_SQLITE_FUNCTION(create_window_function);
  FLAMEKIT_SQLITE_FUNCTION(user_data);
  FLAMEKIT_SQLITE_FUNCTION(aggregate_context);
  FLAMEKIT_SQLITE_FUNCTION(get_auxdata);
  FLAMEKIT_SQLITE_FUNCTION(set_auxdata);
  FLAMEKIT_SQLITE_FUNCTION(create_module);
  FLAMEKIT_SQLITE_FUNCTION(declare_vtab);
  FLAMEKIT_SQLITE_FUNCTION(vtab_collation);
  FLAMEKIT_SQLITE_FUNCTION(vtab_distinct);
#undef FLAMEKIT_SQLITE_FUNCTION
};

// Throws Error if it cannot be loaded.
const Sqlite& sqlite();

using Connection = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;

// For one thread at a time. Throws Error.
Connection open_connection(const std::string& path);

// A blob is taken for text.
Value read_value(sqlite3_value* value);

// Any text must outlive the statement, as the profile's does.
void give_value(sqlite3_context* call, const Value& value);

void give_copy(sqlite3_context* call, std::string_view text);

// For a `catch (...)` in a callback, as no exception may pass through SQLite.
void give_current_exception(sqlite3_context* call);

}  // namespace flamekit::query
