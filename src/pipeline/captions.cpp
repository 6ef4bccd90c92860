#include "pipeline/captions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "pipeline/compare.h"
#include "pipeline/filtering.h"

namespace flamekit {

std::string title_for(const std::vector<Origin>& origins) {
  const std::string_view first =
      base_name(std::ranges::min_element(origins, {}, &Origin::name)->name);
  if (origins.size() > 1) return fmt::format("{} and {} more", first, origins.size() - 1);
  return first == "standard input" ? "" : std::string(first);
}

std::vector<std::string> remarks_on(const LoadedProfile& loaded) {
  std::vector<std::string> remarks;
  for (const Diagnostic& entry : loaded.diagnostics.entries()) {
    const std::string_view code = entry.reason.code;
    if (code == "estimated-stacks") remarks.emplace_back("stacks are estimated from a call graph");
    if (code == "picture-narrow-frames") remarks.emplace_back("narrow frames are gone");
    if (code == kFiltered.code) remarks.push_back("filters kept " + entry.first_detail);
    if (code == kCompared.code) remarks.push_back(entry.first_detail);
    if (code == kDrift.code) remarks.emplace_back("drift could explain up to 2×");
  }
  if (loaded.is_result_of_query) remarks.emplace_back("the result of a query");
  return remarks;
}

}  // namespace flamekit
