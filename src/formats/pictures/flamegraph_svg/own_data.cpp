#include "formats/pictures/flamegraph_svg/own_data.h"

#include <algorithm>

#include "base/json_reader.h"

namespace flamekit::flamegraph_svg {
namespace {

size_t read_index(JsonReader& json) { return static_cast<size_t>(json.integer()); }

Weight read_weight(JsonReader& json) {
  const std::optional<Weight> weight = Weight::parse(json.number());
  if (!weight) json.fail("a weight is out of range");
  return *weight;
}

// An element is a value, or the first value and the length of a run, in which each is `step` more.
template <class Value>
void read_column(JsonReader& json, std::vector<Value>& column, size_t most, Value step = {}) {
  const auto read_value = [&] {
    if constexpr (std::is_same_v<Value, Weight>) {
      return read_weight(json);
    } else {
      return read_index(json);
    }
  };
  json.array([&] {
    const bool is_run = json.take('[');
    column.push_back(read_value());
    if (!is_run) return;
    json.expect(',', "a comma");
    const size_t length = read_index(json);
    json.expect(']', "the end of a run");
    if (length == 0 || length > most || column.size() > most) json.fail("a run is too long");
    for (size_t i = 1; i < length; ++i) column.push_back(column.back() + step);
  });
}

// An origin is like `libc.so.6 · inlined`.
FrameInfo frame_from(std::string_view name, std::string_view origin) {
  FrameInfo frame{.name = name};
  for (const std::string_view part : split(origin, " · ")) {
    if (part == "kernel") {
      frame.kind = FrameKind::kernel;
    } else if (part == "JIT") {
      frame.kind = FrameKind::jit;
    } else if (part == "waker") {
      frame.kind = FrameKind::waker;
    } else if (part == "inlined") {
      frame.inlined = true;
    } else {
      frame.module = part;
    }
  }
  return frame;
}

}  // namespace

Weight scaled(Weight weight, int64_t scale) {
  const std::optional<Weight> product = scale == 1 ? weight : weight.times(scale);
  if (!product) throw ContentError("a weight of the picture is over 10^25; check --unit");
  return *product;
}

OwnData::OwnData(std::string_view json) {
  try {
    read(json);
    if (is_consistent()) return;
  } catch (const Damage&) {  // its offset is not one in the file
  }
  throw ContentError("the data in this picture of flamekit's is damaged; copy the file again");
}

void OwnData::read_frames(JsonReader& json, std::string_view key, size_t most) {
  if (key == "depth") return read_column(json, depth_, most, size_t{1});
  if (key == "label") return read_column(json, label_, most);
  if (key == "pruned") return read_column(json, pruned_, most);
  if (key == "width") return read_column(json, width_, most);
  if (key == "self") return read_column(json, self_, most);
  if (key == "total") return read_column(json, total_, most);
  if (key == "totalBefore") return read_column(json, total_before_, most);
  if (key == "selfBefore") return read_column(json, self_before_, most);
  if (key == "samples") return read_column(json, samples_, most);
}

void OwnData::read(std::string_view text) {
  JsonReader json(text);
  const size_t most = text.size();  // of frames, since each lists its label
  const auto read_label = [&] {
    Label& label = labels_.emplace_back();
    size_t position = 0;  // shorter forms follow the name
    json.array([&] {
      if (position == 0) label.origin = read_index(json);
      if (position++ == 1) label.name = json.string();
    });
  };
  json.object([&](std::string_view key) {
    if (key == "unit") {
      unit_ = json.string();
    } else if (key == "labels") {
      json.array(read_label);
    } else if (key == "origins") {
      json.array([&] { origins_.emplace_back(json.string()); });
    } else if (key == "groups") {
      read_column(json, groups_, most);
      std::sort(groups_.begin(), groups_.end());
    } else if (key == "frames") {
      json.object([&](std::string_view column) { read_frames(json, column, most); });
    }
  });
}

bool OwnData::is_consistent() const {
  const size_t count = depth_.size();
  const auto is_full_or_absent = [&](const auto& column) {
    return column.empty() || column.size() == count;
  };
  return count > 0 && label_.size() == count && width_.size() == count && self_.size() == count &&
         is_full_or_absent(total_) && is_full_or_absent(total_before_) &&
         is_full_or_absent(samples_) && self_before_.size() == total_before_.size() &&
         std::ranges::max(label_) < labels_.size() &&
         std::ranges::all_of(labels_, [&](const Label& l) { return l.origin < origins_.size(); });
}

bool OwnData::lacks_narrow_frames() const { return std::ranges::count(pruned_, 1U) > 0; }

// A reversed picture shows all of the own weight in its first row, though frames stand on that.
bool OwnData::is_reversed() const {
  bool has_weight_above = false;
  for (size_t i = 0; i < depth_.size(); ++i) {
    const auto fits = [&](const std::vector<Weight>& self, const std::vector<Weight>& total) {
      has_weight_above |= depth_[i] > 1 && !total[i].is_zero();
      return self[i] == (depth_[i] == 1 ? total[i] : Weight());
    };
    if (!fits(self_, totals()) || (is_differential() && !fits(self_before_, total_before_)))
      return false;
  }
  return has_weight_above;
}

void OwnData::add_to(DrawnTree& tree, ProfileBuilder& profile, int64_t scale) const {
  std::vector frames(labels_.size(), kNo<FrameId>);
  std::vector<Weight> weights;
  for (size_t i = 0; i < depth_.size(); ++i) {
    const Label& label = labels_[label_[i]];
    FrameId& frame = frames[label_[i]];
    if (depth_[i] > 0 && frame == kNo<FrameId>) {
      FrameInfo info = frame_from(label.name, origins_[label.origin]);
      if (std::ranges::binary_search(groups_, label_[i])) info.kind = FrameKind::group;
      frame = profile.frame(info);
    }
    weights = {scaled(totals()[i], scale)};
    if (is_differential()) weights.push_back(scaled(total_before_[i], scale));
    if (has_sample_counts()) weights.push_back(samples_[i]);
    tree.add(depth_[i], depth_[i] > 0 ? frame : kNo<FrameId>, weights);
  }
}

}  // namespace flamekit::flamegraph_svg
