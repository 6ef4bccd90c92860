#include "query/sqlite.h"

#include <new>

#include "base/error.h"

namespace flamekit::query {

const Sqlite& sqlite() {
  static const Sqlite library;
  return library;
}

Connection open_connection(const std::string& path) {
  sqlite3* handle = nullptr;
  const int status =
      sqlite().open_v2(path.c_str(), &handle,
                       SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  Connection connection(handle, sqlite().close_v2);
  if (status != SQLITE_OK) throw Error(path + ": " + sqlite().errmsg(handle));
  return connection;
}

Value read_value(sqlite3_value* value) {
  const Sqlite& api = sqlite();
  switch (api.value_type(value)) {
    case SQLITE_NULL: return Null();
    case SQLITE_INTEGER: return int64_t{api.value_int64(value)};
    case SQLITE_FLOAT: return api.value_double(value);
    default: break;
  }
  const auto* text = reinterpret_cast<const char*>(api.value_text(value));
  return std::string_view(text, static_cast<size_t>(api.value_bytes(value)));
}

void give_value(sqlite3_context* call, const Value& value) {
  const Sqlite& api = sqlite();
  if (const auto* whole = std::get_if<int64_t>(&value)) return api.result_int64(call, *whole);
  if (const auto* real = std::get_if<double>(&value)) return api.result_double(call, *real);
  const auto* text = std::get_if<std::string_view>(&value);
  if (text == nullptr) return api.result_null(call);
  api.result_text64(call, text->empty() ? "" : text->data(), text->size(), SQLITE_STATIC,
                    SQLITE_UTF8);
}

void give_copy(sqlite3_context* call, std::string_view text) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): SQLite's own constant
  sqlite().result_text64(call, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

void give_current_exception(sqlite3_context* call) {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    sqlite().result_error_nomem(call);
  } catch (const std::exception& error) {
    sqlite().result_error(call, error.what(), -1);
  }
}

}  // namespace flamekit::query
