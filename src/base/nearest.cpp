#include "base/nearest.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "base/text.h"

namespace flamekit {
namespace {

// The edit distance from `wanted` to the part of `text` that is most like it. To swap two letters
// is one edit.
size_t edits_to_contain(std::string_view text, std::string_view wanted) {
  std::vector<size_t> row(wanted.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<size_t> last = row;
  std::vector<size_t> before_last = row;
  size_t best = wanted.size();
  for (size_t t = 0; t < text.size(); ++t) {
    before_last.swap(last);
    last.swap(row);
    for (size_t w = 1; w <= wanted.size(); ++w) {
      row[w] =
          std::min({last[w - 1] + (text[t] == wanted[w - 1] ? 0 : 1), last[w] + 1, row[w - 1] + 1});
      if (t > 0 && w > 1 && text[t] == wanted[w - 2] && text[t - 1] == wanted[w - 1]) {
        row[w] = std::min(row[w], before_last[w - 2] + 1);
      }
    }
    best = std::min(best, row.back());
  }
  return best;
}

}  // namespace

std::vector<std::string_view> nearest_names(std::string_view text,
                                            std::vector<std::string_view> names) {
  constexpr size_t kMostNames = 5;
  constexpr size_t kMostLetters = 64;
  const std::string wanted = to_lower(text.substr(0, kMostLetters));
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  std::erase(names, "");

  std::vector<std::tuple<size_t, size_t, std::string_view>> ranked;
  ranked.reserve(names.size());
  for (const std::string_view name : names) {
    ranked.emplace_back(edits_to_contain(to_lower(name), wanted), name.size(), name);
  }
  std::ranges::sort(ranked);
  std::vector<std::string_view> nearest;
  for (const auto& [edits, size, name] : ranked) {
    // Where something is close, what is far only distracts.
    const size_t least = std::get<0>(ranked.front());
    if (nearest.size() == kMostNames || (edits > least && least <= wanted.size() / 3)) break;
    nearest.push_back(name);
  }
  return nearest;
}

}  // namespace flamekit
