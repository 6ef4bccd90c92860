#include "query/plan.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace flamekit::query {
namespace {

// A condition that the statement has, and its place in the request.
struct Offer {
  Condition condition;
  size_t place;
};

bool is_equality(const Condition& condition) {
  return condition.bounds_below && condition.bounds_above;
}

const Column* indexable_column(const Table& table, int number) {
  if (number < 0) return nullptr;
  const Column& column = table.columns[static_cast<size_t>(number)];
  return column.type == ColumnType::any ? nullptr : &column;
}

std::vector<Offer> offers_in(const Table& table, sqlite3_index_info& request) {
  std::vector<Offer> offers;
  for (int i = 0; i < request.nConstraint; ++i) {
    const auto& constraint = request.aConstraint[i];
    const auto is = [&](auto... operators) { return ((constraint.op == operators) || ...); };
    const Condition condition{
        indexable_column(table, constraint.iColumn),
        is(SQLITE_INDEX_CONSTRAINT_EQ, SQLITE_INDEX_CONSTRAINT_GE, SQLITE_INDEX_CONSTRAINT_GT),
        is(SQLITE_INDEX_CONSTRAINT_EQ, SQLITE_INDEX_CONSTRAINT_LE, SQLITE_INDEX_CONSTRAINT_LT)};
    if (constraint.usable == 0 || !(condition.bounds_below || condition.bounds_above)) continue;
    if (condition.column == nullptr) continue;
    if (condition.column->type == ColumnType::text &&
        (!is_equality(condition) ||
         std::string_view(sqlite().vtab_collation(&request, i)) != "BINARY")) {
      continue;
    }
    offers.push_back({condition, static_cast<size_t>(i)});
  }
  return offers;
}

std::vector<Offer> best_of(std::vector<Offer> offers) {
  const auto ranges = std::stable_partition(offers.begin(), offers.end(), [](const Offer& offer) {
    return is_equality(offer.condition);
  });
  const auto by_number = std::find_if(offers.begin(), ranges, [](const Offer& offer) {
    return offer.condition.column->type == ColumnType::row_number;
  });
  if (by_number != ranges) return {*by_number};

  std::vector<Offer> best(offers.begin(), ranges);
  const std::span bounds(ranges, offers.end());
  const auto column_of = [](const Offer& offer) { return offer.condition.column; };
  const auto most_bounded = std::ranges::max_element(bounds, {}, [&](const Offer& offer) {
    return std::ranges::count(bounds, column_of(offer), column_of);
  });
  for (const Offer& offer : bounds) {
    if (column_of(offer) == column_of(*most_bounded)) best.push_back(offer);
  }
  return best;
}

// Those of a GROUP BY or a DISTINCT. For an ORDER BY, SQLite's own sorting does better.
std::vector<SortKey> groups_in(const Table& table, sqlite3_index_info& request) {
  std::vector<SortKey> groups;
  if (sqlite().vtab_distinct(&request) == 0) return groups;
  for (const auto& term : std::span(request.aOrderBy, static_cast<size_t>(request.nOrderBy))) {
    groups.push_back({indexable_column(table, term.iColumn), term.desc != 0});
    if (groups.back().column == nullptr) return {};
  }
  return groups;
}

double expected_rows(const Table& table, const Plan& plan) {
  if (plan.picks_row()) return 1;
  auto rows = static_cast<double>(table.size());
  for (const Condition& condition : plan.conditions) {
    const bool is_telling = is_equality(condition) && condition.column->sharing == Sharing::few;
    rows = is_telling ? std::cbrt(rows) : rows / (is_equality(condition) ? 2 : 8);
  }
  return std::max(rows, 1.0);
}

}  // namespace

bool Plan::picks_row() const {
  return !conditions.empty() && is_equality(conditions.front()) &&
         conditions.front().column->type == ColumnType::row_number;
}

// A result's metric is known by the weights that were read, so those of others must not be.
bool Plan::needs_index() const {
  return !groups.empty() || std::ranges::any_of(conditions, [](const Condition& condition) {
    return condition.column->name == "metric";
  });
}

std::vector<SortKey> Plan::index_keys() const {
  std::vector<SortKey> keys;
  const auto add = [&](SortKey key) {
    if (std::ranges::count(keys, key.column, &SortKey::column) == 0) keys.push_back(key);
  };
  for (const Condition& condition : conditions) add({condition.column});
  std::ranges::for_each(groups, add);
  return keys;
}

Plan choose_plan(const Table& table, sqlite3_index_info& request) {
  Plan plan;
  for (const Offer& offer : best_of(offers_in(table, request))) {
    plan.conditions.push_back(offer.condition);
    request.aConstraintUsage[offer.place].argvIndex = static_cast<int>(plan.conditions.size());
  }
  if (std::ranges::all_of(plan.conditions, is_equality)) plan.groups = groups_in(table, request);
  request.orderByConsumed = plan.groups.empty() ? 0 : 1;

  const double rows = expected_rows(table, plan);
  const bool searches = !plan.conditions.empty() && !plan.picks_row();
  request.estimatedRows = static_cast<sqlite3_int64>(rows);
  request.estimatedCost = rows + (searches ? std::log2(static_cast<double>(table.size()) + 1) : 0);
  return plan;
}

}  // namespace flamekit::query
