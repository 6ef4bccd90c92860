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

void ModuleShares::report(const Reason& reason, Weight whole, Diagnostics& diagnostics,
                          double least) const {
  constexpr size_t kMostModules = 3;
  if (share(total_, whole) <= least) return;
  std::vector<std::pair<std::string_view, Weight>> modules(weights_.begin(), weights_.end());
  std::ranges::stable_sort(modules, std::greater(), [](const auto& entry) { return entry.second; });

  std::vector<std::string> parts;
  for (const auto& [module, weight] : modules) {
    if (parts.size() == kMostModules) {
      parts.push_back(fmt::format("{} more", modules.size() - kMostModules));
      break;
    }
    parts.push_back(weight == total_
                        ? fmt::format("in {}", module)
                        : fmt::format("{} {}", module, format_share(share(weight, whole))));
  }
  std::string detail = format_share(share(total_, whole)) + " of the profile";
  if (!parts.empty()) detail += " (" + join(parts, ", ") + ")";
  diagnostics.report(reason, {}, detail);
}

}  // namespace flamekit::sampling
