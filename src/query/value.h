// A value of SQL.
#pragma once

#include <compare>
#include <cstdint>
#include <string_view>
#include <variant>

#include "model/weight.h"

namespace flamekit::query {

using Null = std::monostate;

// The text belongs to the profile, or to a statement until its next row.
using Value = std::variant<Null, int64_t, double, std::string_view>;

// An integer if it is whole and fits, and otherwise the nearest double.
Value value_of(Weight weight);

// Nothing unless it is a number within the limit of weights.
std::optional<Weight> weight_of(const Value& value);

// As SQLite sorts: null, then numbers, then text by its bytes.
std::weak_ordering compare(const Value& a, const Value& b);

}  // namespace flamekit::query
