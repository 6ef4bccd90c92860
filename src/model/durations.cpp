#include "model/durations.h"

#include "base/text.h"

namespace flamekit {
namespace {

constexpr std::string_view kNumberBytes = "0123456789.";

std::optional<Nanoseconds> amount_of_time(std::string_view number, std::string_view unit) {
  int64_t seconds = 1;
  if (unit == "m" || unit == "min") seconds = 60;
  if (unit == "h") seconds = 3600;
  if (unit == "d") seconds = 86'400;
  const std::optional<int> shift = nanosecond_shift(seconds > 1 ? "s" : unit);
  const auto amount = shift ? Weight::parse(number, *shift) : std::nullopt;
  const auto scaled = amount ? amount->times(seconds) : std::nullopt;
  return scaled ? scaled->rounded().to_integer() : std::nullopt;
}

}  // namespace

std::optional<Nanoseconds> parse_duration(std::string_view text) {
  text = trim(text);
  if (const auto bare = amount_of_time(text, "s")) return *bare < 0 ? std::nullopt : bare;
  Nanoseconds sum = 0;
  do {
    const std::string_view number = text.substr(0, text.find_first_not_of(kNumberBytes));
    text.remove_prefix(number.size());
    const std::string_view unit = text.substr(0, text.find_first_of(kNumberBytes));
    text.remove_prefix(unit.size());
    const std::optional<Nanoseconds> part = amount_of_time(number, trim(unit));
    if (!part || __builtin_add_overflow(sum, *part, &sum)) return std::nullopt;
  } while (!text.empty());
  return sum;
}

}  // namespace flamekit
