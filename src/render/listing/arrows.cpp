#include "render/listing/arrows.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

namespace flamekit {
namespace {

constexpr size_t kMostLanes = 4;

// The sides of a character that a line touches.
constexpr uint8_t kUp = 1;
constexpr uint8_t kDown = 2;
constexpr uint8_t kLeft = 4;
constexpr uint8_t kRight = 8;
constexpr std::string_view kLinePieces[] = {" ", "│", "│", "│", "─", "┘", "┐", "┤",
                                            "─", "└", "┌", "├", "─", "┴", "┬", "┼"};

// The jumps to one place share a line.
struct Bundle {
  size_t target = 0;
  std::vector<size_t> sources;
  size_t first = SIZE_MAX;
  size_t last = 0;
};

struct Margin {
  std::array<uint8_t, kMostLanes> lanes{};  // from the code outward
  std::string_view tip = " ";
};

std::vector<Bundle> bundles_by_length(std::span<const RowJump> jumps) {
  std::map<size_t, Bundle> by_target;
  for (const auto [from, to] : jumps) {
    Bundle& bundle = by_target[to];
    bundle.target = to;
    bundle.sources.push_back(from);
    bundle.first = std::min({bundle.first, from, to});
    bundle.last = std::max({bundle.last, from, to});
  }
  std::vector<Bundle> bundles;
  bundles.reserve(by_target.size());
  for (auto& entry : by_target) bundles.push_back(std::move(entry.second));
  std::ranges::stable_sort(bundles, {}, [](const Bundle& each) { return each.last - each.first; });
  return bundles;
}

size_t free_lane(const std::vector<Margin>& margins, const Bundle& bundle) {
  size_t lane = 0;
  for (size_t row = bundle.first; row <= bundle.last && lane < kMostLanes; ++row) {
    for (size_t taken = lane; taken < kMostLanes; ++taken) {
      if ((margins[row].lanes[taken] & (kUp | kDown)) != 0) lane = taken + 1;
    }
  }
  return lane;
}

void draw_bundle(std::vector<Margin>& margins, const Bundle& bundle, size_t lane) {
  const auto connect = [&](size_t row, std::string_view tip) {
    Margin& margin = margins[row];
    margin.lanes[lane] |= kRight;
    for (size_t inner = 0; inner < lane; ++inner) margin.lanes[inner] |= kLeft | kRight;
    if (margin.tip != "→") margin.tip = tip;
  };
  for (size_t row = bundle.first; row < bundle.last; ++row) {
    margins[row].lanes[lane] |= kDown;
    margins[row + 1].lanes[lane] |= kUp;
  }
  for (const size_t source : bundle.sources) connect(source, "─");
  connect(bundle.target, "→");
}

}  // namespace

std::vector<std::string> draw_arrows(size_t rows, std::span<const RowJump> jumps) {
  if (jumps.empty()) return std::vector<std::string>(rows);
  std::vector<Margin> margins(rows);
  size_t lanes = 0;
  for (const Bundle& bundle : bundles_by_length(jumps)) {
    if (const size_t lane = free_lane(margins, bundle); lane < kMostLanes) {
      draw_bundle(margins, bundle, lane);
      lanes = std::max(lanes, lane + 1);
      continue;
    }
    for (const size_t source : bundle.sources) {
      if (margins[source].tip == " ") margins[source].tip = bundle.target < source ? "↑" : "↓";
    }
    margins[bundle.target].tip = "→";
  }
  std::vector<std::string> texts;
  for (const Margin& margin : margins) {
    std::string& text = texts.emplace_back();
    for (size_t lane = lanes; lane-- > 0;) text += kLinePieces[margin.lanes[lane]];
    text += margin.tip;
  }
  return texts;
}

}  // namespace flamekit
