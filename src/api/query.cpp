#include "api/content.h"
#include "api/options.h"
#include "api/results.h"
#include "pipeline/querying.h"

namespace flamekit::api {
namespace {

Profile::Table::Value copy_value(const query::Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return *whole;
  if (const auto* real = std::get_if<double>(&value)) return *real;
  if (const auto* text = std::get_if<std::string_view>(&value)) return std::string(*text);
  return {};
}

}  // namespace

Profile::Table Profile::query(std::string_view sql) const { return query(sql, {}); }

Profile::Table Profile::query(std::string_view sql, const QueryOptions& options) const {
  return with_public_errors([&] {
    const query::Script script{"", sql};
    const auto content = Content::listed(content_, filters_of(options.filter),
                                         query::Database::survey(script).mentions.has("span"));
    query::Database database(subject_of(content->shown(), content->loaded.origins, options.metric));
    query::Statement statement = database.prepare_last(script);
    Table table{.columns = statement.columns()};
    while (statement.step()) {
      std::vector<Table::Value>& row = table.rows.emplace_back(table.columns.size());
      for (size_t i = 0; i < row.size(); ++i) row[i] = copy_value(statement.at(i));
    }
    table.messages = messages_of(database.remarks_on(statement).entries());
    return table;
  });
}

Profile Profile::selected(std::string_view sql) const { return selected(sql, {}); }

Profile Profile::selected(std::string_view sql, const QueryOptions& options) const {
  return with_public_errors([&] {
    const query::Script script{"", sql};
    const auto content = Content::listed(content_, filters_of(options.filter),
                                         query::Database::survey(script).mentions.has("span"));
    const LoadedProfile& source = content->loaded;
    const auto result = std::make_shared<Content>(
        select_profile(subject_of(content->shown(), source.origins, options.metric),
                       source.diagnostics, script, load_options({}).needs));
    result->has_raw_names = content->has_raw_names;
    return Profile(result);
  });
}

}  // namespace flamekit::api
