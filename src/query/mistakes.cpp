#include "query/mistakes.h"

#include <fmt/format.h>

#include <set>

#include "base/nearest.h"
#include "base/text.h"

namespace flamekit::query {
namespace {

using Words = std::vector<std::string_view>;

// What Perfetto and Parquet, or plain English, call things.
constexpr std::pair<std::string_view, std::string_view> kOtherNames[] = {
    {"slice", "span"},
    {"thread", "track"},
    {"process", "track"},
    {"args", "label"},
    {"ts", "time"},
    {"timestamp", "time"},
    {"start", "time"},
    {"duration", "dur"},
    {"track_id", "track"},
    {"parent_id", "parent"},
    {"cat", "category"},
    {"arg_set_id", "labels"},
    {"size", "weight"},
    {"value", "weight"},
    {"extract_arg", "label"},
    {"contains", "has_frame"},
    {"quantile", "percentile"}};

Words words_in(std::string_view text) {
  Words words;
  while (!text.empty()) {
    const auto size = static_cast<size_t>(std::ranges::find_if_not(text, is_word) - text.begin());
    if (size > 0) words.push_back(text.substr(0, size));
    text.remove_prefix(std::max<size_t>(size, 1));
  }
  return words;
}

std::string_view nearest_of(std::string_view wanted, const Words& names) {
  for (const auto& [other, ours] : kOtherNames) {
    if (other == wanted && std::ranges::count(names, ours) > 0) return ours;
  }
  const Words nearest = nearest_names(wanted, names);
  return nearest.empty() ? "" : nearest.front();
}

Words tables_of(const Vocabulary& vocabulary) {
  Words tables;
  for (const auto& entry : vocabulary.columns) tables.emplace_back(entry.first);
  return tables;
}

std::string advice_on_column(std::string_view name, std::string_view statement,
                             const Vocabulary& vocabulary) {
  const std::string_view wanted = name.substr(name.rfind('.') + 1);
  const std::string_view qualifier = name.substr(0, name == wanted ? 0 : name.rfind('.'));
  Words candidates;
  std::set<std::string> tables;
  const Words words = words_in(statement);
  for (size_t i = 1; i < words.size(); ++i) {
    if (words[i - 1] == "as") candidates.push_back(words[i]);
    const auto table = vocabulary.columns.find(std::string(words[i]));
    if (table == vocabulary.columns.end()) continue;
    // `stack` and `track` are columns too, so a table is known by the word before it.
    const bool follows_table = i > 1 && tables.contains(std::string(words[i - 2]));
    if (words[i - 1] != "from" && words[i - 1] != "join" && !follows_table) continue;
    tables.insert(table->first);
    candidates.insert(candidates.end(), table->second.begin(), table->second.end());
  }
  Words owners;
  for (const auto& [table, columns] : vocabulary.columns) {
    if (std::ranges::count(columns, wanted) > 0) owners.emplace_back(table);
    if (tables.empty()) candidates.insert(candidates.end(), columns.begin(), columns.end());
  }
  if (std::erase(candidates, wanted) > 0 && !qualifier.empty()) {
    return fmt::format("no table with that column is called {} here", qualifier);
  }

  std::string advice = owners.empty()
                           ? fmt::format("the nearest is {}", nearest_of(wanted, candidates))
                           : fmt::format("it is a column of {}", join(owners, ", "));
  if (tables.size() != 1) return advice;
  const std::string& table = *tables.begin();
  return fmt::format("{}; {} has {}", advice, table, join(vocabulary.columns.at(table), ", "));
}

std::string advice_on(std::string_view cause, std::string_view statement,
                      const Vocabulary& vocabulary) {
  if (take_prefix(cause, "no such column: ")) {
    return advice_on_column(cause, statement, vocabulary);
  }
  if (take_prefix(cause, "no such table: ")) {
    const Words tables = tables_of(vocabulary);
    return fmt::format("the nearest is {}, of {}",
                       nearest_of(cause.substr(cause.rfind('.') + 1), tables), join(tables, ", "));
  }
  if (take_prefix(cause, "no such function: ")) {
    const Words functions(vocabulary.functions.begin(), vocabulary.functions.end());
    const std::string_view nearest = nearest_of(cause, functions);
    const bool is_close = common_prefix_size(nearest, cause) > 1 || contains(nearest, cause) ||
                          std::ranges::count(kOtherNames, std::pair(cause, nearest)) > 0;
    return is_close ? fmt::format("the nearest is {}", nearest)
                    : "`.functions` lists those that flamekit adds to SQLite's";
  }
  if (take_prefix(cause, "ambiguous column name: ")) {
    return fmt::format("put its table's name and a dot before {}", cause);
  }
  if (cause == "integer overflow") return "total() adds up past 2^63, as a double";
  if (contains(cause, "authoriz")) {
    return "a query cannot open or write files, load extensions, or change the profile or a "
           "setting";
  }
  if (cause.ends_with("may not be modified")) return "copy it with CREATE TABLE … AS SELECT";
  return "";
}

// SQLite gives no place for some mistakes, but their message ends in the name that is at fault.
std::optional<size_t> place_of(const Mistake& mistake, std::string_view statement) {
  if (mistake.offset) return mistake.offset;
  if (mistake.cause == "incomplete input") return statement.find_last_not_of(" \t\r\n") + 1;
  const Words words = words_in(mistake.cause);
  if (words.empty() || !contains(mistake.cause, ": ")) return std::nullopt;
  const std::string name = to_lower(words.back());
  for (const std::string_view word : words_in(statement)) {
    if (word == name) return word.data() - statement.data();
  }
  return std::nullopt;
}

// The offset's line, or as much of it as lies near, with a mark at the offset.
std::string marked(std::string_view text, size_t offset) {
  constexpr size_t kReach = 40;
  std::string_view before = text.substr(0, offset);
  before = trim_left(before.substr(before.rfind('\n') + 1));
  std::string_view after = text.substr(offset);
  after = trim_right(take_line(after));
  const size_t start = before.size() > kReach ? before.rfind(' ', before.size() - kReach) + 1 : 0;
  const size_t end = after.find(' ', kReach);
  return fmt::format("{}{}▸{}{}", start > 0 ? "…" : "", before.substr(start), after.substr(0, end),
                     end != kNotFound ? "…" : "");
}

}  // namespace

std::string describe_mistake(const Script& script, const Mistake& mistake,
                             const Vocabulary& vocabulary) {
  const std::string rest = to_lower(script.text.substr(script.offset));
  const std::optional<size_t> place = place_of(mistake, rest);
  const std::string_view statement =
      std::string_view(rest).substr(0, rest.find(';', place.value_or(0)));
  const size_t offset = script.offset + place.value_or(0);

  std::string message(script.name);
  if (contains(trim(script.text.substr(0, script.text.find_last_not_of("\r\n") + 1)), "\n")) {
    message += fmt::format(":{}", 1 + std::ranges::count(script.text.substr(0, offset), '\n'));
  }
  message += fmt::format("{}{}", message.empty() ? "" : ": ", mistake.cause);
  if (place) message += fmt::format(", at `{}`", marked(script.text, offset));
  const std::string advice = advice_on(to_lower(mistake.cause), statement, vocabulary);
  return advice.empty() ? message : fmt::format("{}; {}", message, advice);
}

}  // namespace flamekit::query
