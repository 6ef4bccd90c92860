// The document lists program points, each with its figures and a stack of indices, leaf first. The
// table of frames that they point into comes last.
#include "formats/heaps/dhat/reader.h"

#include <fmt/format.h>

#include "base/json_reader.h"
#include "formats/shared/frames/valgrind_frames.h"
#include "formats/shared/heaps/program_track.h"
#include "model/heap_metrics.h"

namespace flamekit::dhat {
namespace {

constexpr int64_t kNewestVersion = 2;

// The figures that add up. `mb` does not, as each point has its most bytes at another time.
struct Column {
  std::string_view key;
  std::string_view measure;
  MetricId (*metric)(ProfileBuilder&, std::string_view);
};

constexpr Column kColumns[] = {{"tb", heap_measure::kAllocated, heap_bytes},
                               {"tbk", heap_measure::kAllocated, heap_objects},
                               {"eb", heap_measure::kLive, heap_bytes},
                               {"ebk", heap_measure::kLive, heap_objects},
                               {"gb", heap_measure::kPeak, heap_bytes},
                               {"gbk", heap_measure::kPeak, heap_objects},
                               {"rb", "read", heap_bytes},
                               {"wb", "written", heap_bytes}};

struct Point {
  std::array<int64_t, std::size(kColumns)> figures{};
  size_t first_index = 0;  // of its stack, in `indices_`
  size_t depth = 0;
  uint64_t offset = 0;
};

class FileReader {
 public:
  explicit FileReader(ReadContext& context) : context_(context), frames_(context.profile) {}

  void read() {
    const std::string text = context_.input.read_all();
    JsonReader json(text);
    is_whole_ = context_.salvage([&] {
      json.object([&](std::string_view key) { read_member(key, json); });
      if (!json.at_end()) json.fail("text follows the profile");
    });
    add_points();
  }

 private:
  void read_member(std::string_view key, JsonReader& json) {
    if (key == "pps" || key == "aps") {
      json.array([&] { read_point(json); });
    } else if (key == "ftbl") {
      json.array([&] { texts_.push_back(frames_.intern(json.string())); });
    } else if (key == "mode") {
      mode_ = json.string();
    } else if (key == "bsu") {
      unit_ = json.string();
    } else if (key == "cmd") {
      command_ = json.string();
    } else if (key == "pid") {
      pid_ = json.integer();
    } else if (key == "dhatFileVersion") {
      check_version(json.integer());
    }
  }

  void check_version(int64_t version) const {
    if (version <= kNewestVersion) return;
    context_.fail({}, fmt::format("this is version {} of DHAT's format, and flamekit reads up to "
                                  "{}; open it in DHAT's dh_view.html",
                                  version, kNewestVersion));
  }

  void read_point(JsonReader& json) {
    Point point{.first_index = indices_.size(), .offset = json.offset()};
    json.object([&](std::string_view key) {
      if (key == "fs") return read_indices(json);
      // Version 1 has `f` for final, where later ones have `e` for end.
      if (key == "fb") key = "eb";
      if (key == "fbk") key = "ebk";
      for (size_t i = 0; i < std::size(kColumns); ++i) {
        if (key != kColumns[i].key) continue;
        if (json.take_null()) return;
        point.figures[i] = json.integer();
        has_column_[i] = true;
        return;
      }
    });
    point.depth = indices_.size() - point.first_index;
    points_.push_back(point);
  }

  void read_indices(JsonReader& json) {
    const size_t first = indices_.size();
    if (read_compact_indices(json)) return;
    indices_.resize(first);
    json.array([&] {
      const int64_t index = json.integer();
      indices_.push_back(std::in_range<uint32_t>(index) ? static_cast<uint32_t>(index)
                                                        : UINT32_MAX);
    });
  }

  // Most of Valgrind's file is arrays such as `[7,12,3]`, which one pass over the bytes can read.
  bool read_compact_indices(JsonReader& json) {
    constexpr size_t kMostDigits = 9;
    const std::string_view text = json.rest();
    for (size_t at = 0; at < text.size() && text[at] == (at == 0 ? '[' : ',');) {
      const size_t start = ++at;
      uint32_t index = 0;
      for (; at < text.size() && is_digit(text[at]); ++at) {
        index = index * 10 + static_cast<uint32_t>(text[at] - '0');
      }
      if (at == start || at - start > kMostDigits || at == text.size()) return false;
      indices_.push_back(index);
      if (text[at] == ']') {
        json = JsonReader(text.substr(at + 1), json.offset() + at + 1);
        return true;
      }
    }
    return false;
  }

  // Outside the modes of the heap, the first two columns count something else.
  MetricId metric_of(size_t column) {
    ProfileBuilder& profile = context_.profile;
    if (mode_ == "copy" && column == 0) return profile.metric("copied", units::kBytes);
    if (mode_ == "copy" && column == 1) return profile.metric("copies", "copies");
    if (mode_.ends_with("ad-hoc") && column == 0) return profile.metric("ad-hoc", unit_);
    if (mode_.ends_with("ad-hoc") && column == 1) {
      return profile.metric(units::kEvents, units::kEvents);
    }
    return kColumns[column].metric(profile, kColumns[column].measure);
  }

  // In a document that is cut off, the table may have been lost.
  StringId text_at(uint32_t index, const Point& point) {
    if (index < texts_.size()) return texts_[index];
    if (is_whole_) {
      context_.diagnostics.report(kDamaged, Place::byte(point.offset),
                                  "a frame's index is out of range");
    }
    return StringId{};
  }

  StackId stack_of(const Point& point) {
    const std::span leaf_first = std::span(indices_).subspan(point.first_index, point.depth);
    if (leaf_first.empty()) return kEmptyStack;
    stack_.resize(point.depth);
    auto frame = stack_.rbegin();
    StringId text = text_at(leaf_first.front(), point);
    for (const uint32_t index : leaf_first.subspan(1)) {
      const StringId caller = text_at(index, point);
      *frame++ = frames_.next(std::exchange(text, caller), caller);
    }
    *frame = frames_.next(text, kNo<StringId>);
    return context_.profile.stack(stack_);
  }

  void add_points() {
    ProfileBuilder& profile = context_.profile;
    std::vector<MetricId> metrics;
    for (size_t i = 0; i < std::size(kColumns); ++i) {
      if (has_column_[i]) metrics.push_back(metric_of(i));
    }
    const TableId table = profile.table(metrics);
    const TrackId track = program_track(profile, command_, pid_);
    std::vector<Weight> weights;
    for (const Point& point : points_) {
      weights.clear();
      for (size_t i = 0; i < std::size(kColumns); ++i) {
        if (has_column_[i]) weights.emplace_back(point.figures[i]);
      }
      profile.add(table, {stack_of(point), track}, weights);
    }
  }

  ReadContext& context_;
  ValgrindFrames frames_;
  bool is_whole_ = false;
  std::string mode_;
  std::string unit_ = "units";
  std::string command_;
  int64_t pid_ = kUnknownTaskId;
  std::array<bool, std::size(kColumns)> has_column_{true};
  std::vector<Point> points_;
  LargeVector<uint32_t> indices_;
  std::vector<StringId> texts_;
  std::vector<FrameId> stack_;
};

// The key comes first, or after a few short ones if a tool has sorted them.
Confidence recognise(std::string_view head) {
  constexpr size_t kBytesToJudge = 4096;
  return has_top_level_key(head.substr(0, kBytesToJudge), "dhatFileVersion") ? Confidence::certain
                                                                             : Confidence::none;
}

void read(ReadContext& context) { FileReader(context).read(); }

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::dhat
