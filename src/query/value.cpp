#include "query/value.h"

#include <fmt/format.h>

#include <cmath>

namespace flamekit::query {
namespace {

int place_of_type(const Value& value) {
  if (std::holds_alternative<Null>(value)) return 0;
  return std::holds_alternative<std::string_view>(value) ? 2 : 1;
}

long double widened(const Value& number) {
  const auto* whole = std::get_if<int64_t>(&number);
  return whole != nullptr ? static_cast<long double>(*whole) : std::get<double>(number);
}

}  // namespace

Value value_of(Weight weight) {
  const std::optional<int64_t> whole = weight.to_integer();
  if (whole && Weight(*whole) == weight) return *whole;
  return weight.to_double();
}

std::optional<Weight> weight_of(const Value& value) {
  if (const auto* whole = std::get_if<int64_t>(&value)) return Weight(*whole);
  const auto* real = std::get_if<double>(&value);
  if (real == nullptr || !std::isfinite(*real)) return std::nullopt;
  return Weight::parse(fmt::to_string(*real));  // its shortest digits are those that were meant
}

std::weak_ordering compare(const Value& a, const Value& b) {
  if (place_of_type(a) != place_of_type(b)) return place_of_type(a) <=> place_of_type(b);
  if (a.index() == b.index()) return std::compare_weak_order_fallback(a, b);
  return std::compare_weak_order_fallback(widened(a), widened(b));
}

}  // namespace flamekit::query
