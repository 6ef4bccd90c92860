#include "sampling/symbolizer/module_shares.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "model/units.h"

namespace flamekit::sampling {

void ModuleShares::add(std::string_view module, Weight weight) {
  total_ += weight;
  if (!module.empty() && !weight.is_zero()) weights_[std::string(base_name(module))] += weight;
}

void ModuleShares::report(const Reason& reason, Weight whole, Diagnostics& diagnostics) const {
  if (share(total_, whole) > kNotableShare) diagnostics.report(reason, {}, describe(whole));
}

std::string ModuleShares::describe(Weight whole) const {
  return format_share(share(total_, whole)) + " of the profile" + list_modules(whole);
}

std::string ModuleShares::list_modules(std::optional<Weight> whole) const {
  constexpr size_t kMostModules = 3;
  if (weights_.empty()) return "";
  std::vector<std::pair<std::string_view, Weight>> modules(weights_.begin(), weights_.end());
  std::ranges::stable_sort(modules, std::greater(), [](const auto& entry) { return entry.second; });

  const bool gives_shares = whole && modules.front().second != total_;
  std::vector<std::string> parts;
  for (const auto& [module, weight] : modules) {
    if (parts.size() == kMostModules) {
      parts.push_back(fmt::format("{} more", modules.size() - kMostModules));
      break;
    }
    parts.push_back(gives_shares ? fmt::format("{} {}", module, format_share(share(weight, *whole)))
                                 : std::string(module));
  }
  return fmt::format(" ({}{})", gives_shares ? "" : "in ", join(parts, ", "));
}

}  // namespace flamekit::sampling
