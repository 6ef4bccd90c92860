#include "model/units.h"

#include <fmt/format.h>

#include <cmath>
#include <span>

#include "base/text.h"

namespace flamekit {
namespace {

constexpr std::string_view kTimeSteps[] = {"ns", "µs", "ms", "s"};
constexpr std::string_view kByteSteps[] = {"B", "kB", "MB", "GB", "TB", "PB"};

// Halves round away from zero, as they do in the browser.
double round_to_places(double value, int places) {
  const double scale = std::pow(10.0, places);
  return std::round(value * scale) / scale;
}

// Three significant digits, in the largest step that keeps the number at one or more.
std::string format_in_steps(double amount, std::span<const std::string_view> steps) {
  size_t step = 0;
  while (std::abs(amount) >= 999.5 && step + 1 < steps.size()) {
    amount /= 1000;
    ++step;
  }
  const int places = std::abs(amount) >= 100 ? 0 : std::abs(amount) >= 10 ? 1 : 2;
  const Weight rounded = Weight::from_double(round_to_places(amount, places));
  return fmt::format("{} {}", group_digits(rounded), steps[step]);
}

}  // namespace

std::optional<Nanoseconds> parse_seconds(std::string_view text) {
  const std::optional<Weight> nanoseconds = Weight::parse(text, 9);
  return nanoseconds ? nanoseconds->to_integer() : std::nullopt;
}

std::optional<int> nanosecond_shift(std::string_view unit) {
  if (unit == "ns") return 0;
  // The micro sign and the Greek letter look alike, and both are in use.
  if (unit == "us" || unit == "\u00b5s" || unit == "\u03bcs") return 3;
  if (unit == "ms") return 6;
  if (unit == "s") return 9;
  return std::nullopt;
}

std::string group_digits(Weight amount) {
  std::string text = amount.to_string();
  const size_t first_digit = amount.is_negative() ? 1 : 0;
  for (size_t at = std::min(text.find('.'), text.size()); at > first_digit + 3;) {
    at -= 3;
    text.insert(at, 1, ',');
  }
  return text;
}

std::string format_quantity(Weight amount, std::string_view unit) {
  if (unit == units::kNanoseconds) return format_in_steps(amount.to_double(), kTimeSteps);
  if (unit == units::kBytes) return format_in_steps(amount.to_double(), kByteSteps);
  if (unit == units::kCount) return group_digits(amount);
  if (amount == Weight(1)) take_suffix(unit, "s");
  return fmt::format("{} {}", group_digits(amount), unit);
}

std::string describe_amount(Weight amount, std::string_view metric, std::string_view unit) {
  std::string total = format_quantity(amount, unit);
  if (unit == units::kCount) return "Total " + total;
  if (metric == unit || metric == "time") return total;
  // A name such as Callgrind's `Ir` is another word for the unit, and no thing that is measured.
  const bool renames_unit = metric.starts_with(unit) || is_capitalised(metric);
  return renames_unit ? fmt::format("{} ({})", total, metric)
                      : fmt::format("{} of {}", total, metric);
}

std::string format_share(double fraction) {
  const double percent = fraction * 100;
  if (percent > 0 && percent < 0.005) return "<0.01%";
  const double rounded = round_to_places(percent, std::abs(percent) >= 10 ? 1 : 2);
  return Weight::from_double(rounded).to_string() + "%";
}

}  // namespace flamekit
