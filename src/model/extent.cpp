#include "model/extent.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "model/profile.h"

namespace flamekit {
namespace {

constexpr double kNotableShare = 0.02;
constexpr size_t kMostNamed = 3;

// Of equals, the first by name, so that the order of the inputs does not matter.
template <class Parts>
std::vector<std::pair<std::string, Weight>> heaviest_of(const Parts& parts) {
  std::vector<std::pair<std::string, Weight>> heaviest(std::min(parts.size(), kMostNamed));
  std::partial_sort_copy(parts.begin(), parts.end(), heaviest.begin(), heaviest.end(),
                         [](const auto& a, const auto& b) {
                           return std::tie(b.second, a.first) < std::tie(a.second, b.first);
                         });
  return heaviest;
}

}  // namespace

void Extent::Modules::add(std::string_view module, Weight weight) {
  total += weight;
  if (!module.empty() && !weight.is_zero()) weights[std::string(base_name(module))] += weight;
}

void Extent::Modules::add(const Modules& other) {
  total += other.total;
  for (const auto& [module, weight] : other.weights) weights[module] += weight;
}

Extent::Extent(const Profile& profile) {
  if (profile.metrics.empty()) return;
  const Metric& metric = profile.metrics[profile.default_metric];
  metric_ = metric.event.empty() ? metric.name : metric.event;
  unit_ = metric.unit;
  for (const SampleTable& table : profile.tables) {
    const LargeVector<Weight>* weights = table.column(profile.default_metric);
    if (weights == nullptr) continue;
    for (const Weight weight : *weights) whole_ += weight.magnitude();
  }
}

bool Extent::is_notable() const {
  return share(own_.total + callers_.total, whole_) > kNotableShare;
}

void Extent::attribute_to(std::string_view input) {
  if (input_count_ > 0 || input.empty()) return;
  inputs_.emplace_back(input, own_.total);
  input_count_ = 1;
}

bool Extent::has_metric_of(const Extent& other) const {
  return metric_ == other.metric_ && unit_ == other.unit_;
}

bool Extent::try_add(const Extent& other) {
  if (!has_metric_of(other)) return false;
  whole_ += other.whole_;
  own_.add(other.own_);
  callers_.add(other.callers_);
  inputs_.insert(inputs_.end(), other.inputs_.begin(), other.inputs_.end());
  inputs_ = heaviest_of(inputs_);
  input_count_ += other.input_count_;
  return true;
}

void Extent::weigh_against(const Extent& none_of_merged) {
  if (has_metric_of(none_of_merged)) whole_ = none_of_merged.whole_;
}

std::string Extent::list(const std::vector<Part>& heaviest, size_t count, bool with_shares) const {
  std::vector<std::string> parts;
  for (const auto& [name, weight] : heaviest) {
    const bool has_share = with_shares && !weight.is_zero();
    parts.push_back(has_share ? name + " " + format_share(share(weight, whole_)) : name);
  }
  if (count > heaviest.size()) parts.push_back(fmt::format("{} more", count - heaviest.size()));
  return join(parts, ", ");
}

std::string Extent::list(const Modules& modules, bool with_shares) const {
  if (modules.weights.empty()) return "";
  const std::vector<Part> heaviest = heaviest_of(modules.weights);
  with_shares = with_shares && heaviest.front().second != modules.total;
  return fmt::format(" ({}{})", with_shares ? "" : "in ",
                     list(heaviest, modules.weights.size(), with_shares));
}

std::string Extent::describe() const {
  const std::string callers = list(callers_, /*with_shares=*/false);
  std::string text = "only callers" + callers;
  if (!own_.total.is_zero()) {
    const std::string whole = unit_ == units::kCount ? group_digits(whole_) + " " + metric_
                                                     : describe_amount(whole_, metric_, unit_);
    text = fmt::format("{} of {}{}", format_share(share(own_.total, whole_)), whole,
                       list(own_, /*with_shares=*/true));
    if (share(callers_.total, whole_) > kNotableShare &&
        callers != list(own_, /*with_shares=*/false)) {
      text += ", and callers" + callers;
    }
  }
  if (input_count_ > 1) text += ", from " + list(inputs_, input_count_, /*with_shares=*/true);
  return text;
}

}  // namespace flamekit
