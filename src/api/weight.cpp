#include <fmt/format.h>

#include <bit>

#include "api/results.h"

namespace flamekit::api {
namespace {

// How a public weight lies in memory. Its header cannot name a 128-bit type, which is not standard.
struct Halves {
  int64_t high;
  uint64_t low;
};

constexpr std::string_view kPastLimit = "a weight cannot be more than 10^25; scale it down";

Profile::Weight within_limit(Weight weight) {
  if (weight.magnitude() > Weight::limit()) throw Error(std::string(kPastLimit));
  return to_public(weight);
}

}  // namespace

Profile::Weight to_public(Weight weight) {
  const Int128 digits = weight.digits(Weight::kPlaces);
  return std::bit_cast<Profile::Weight>(
      Halves{static_cast<int64_t>(digits >> 64), static_cast<uint64_t>(digits)});
}

Weight to_internal(Profile::Weight weight) {
  const auto [high, low] = std::bit_cast<Halves>(weight);
  const auto exact = Weight::from_digits(Int128{high} << 64 | low, Weight::kPlaces);
  if (!exact) throw Error(std::string(kPastLimit));
  return *exact;
}

Profile::Weight::Weight(uint64_t bits, bool is_signed) {
  const Int128 whole = is_signed ? Int128{static_cast<int64_t>(bits)} : Int128{bits};
  *this = to_public(*flamekit::Weight::from_digits(whole, 0));
}

Profile::Weight Profile::Weight::parse(std::string_view text) {
  if (const auto weight = flamekit::Weight::parse(text)) return within_limit(*weight);
  throw Error(
      fmt::format("{} is no weight; pass a decimal number of at most 10^25", excerpt(text)));
}

std::string Profile::Weight::to_string() const { return to_internal(*this).to_string(); }
double Profile::Weight::to_double() const { return to_internal(*this).to_double(); }

std::optional<int64_t> Profile::Weight::to_integer() const {
  const flamekit::Weight exact = to_internal(*this);
  return exact.is_whole() ? exact.to_integer() : std::nullopt;
}

Profile::Weight& Profile::Weight::operator+=(Weight other) {
  return *this = within_limit(to_internal(*this) + to_internal(other));
}

Profile::Weight& Profile::Weight::operator-=(Weight other) {
  return *this = within_limit(to_internal(*this) - to_internal(other));
}

}  // namespace flamekit::api
