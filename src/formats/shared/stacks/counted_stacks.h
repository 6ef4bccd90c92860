// Reads, on all cores, the formats of tracers that add up in the kernel: each record is one or
// more stacks, leaf first, with other keys and then a count.
//
// What a frame is shows only below it, by a delimiter or by the stack's outermost frame. So a
// record's frames wait here until its count, and one that never gets a count leaves no trace.
#pragma once

#include <string>
#include <vector>

#include "formats/shared/stacks/stack_records.h"

namespace flamekit {

inline constexpr Reason kImpossibleCount{
    Severity::skipped, "impossible-count", "skipped a stack whose count is too large to hold",
    "check that the file is not damaged, and that --unit is right"};
inline constexpr Reason kStrayLine{
    Severity::skipped, "stray-line", "skipped a line that is not part of a stack",
    "keep other output out of the file, with the tracer's -o option if it has one"};

// Fails unless `text` is one whole number, with or without blanks around it.
std::optional<Weight> parse_count(std::string_view text);

// For `recognise`: whether one of the first lines passes `test(line above, line)`.
bool has_telling_line(std::string_view head, bool (*test)(std::string_view, std::string_view));

struct CountedRecord {
  std::string metric;  // empty for the format's only one
  std::string thread_name;
  int64_t pid = kUnknownTaskId;
  int64_t tid = kUnknownTaskId;
  Weight count;
};

// One block's scan, with the record in progress. Frames must stay valid until the record ends.
class CountedScan {
 public:
  CountedScan(BlockScan<CountedRecord>& block, bool keeps_filler)
      : block_(block), keeps_filler_(keeps_filler) {}

  bool keeps_filler() const { return keeps_filler_; }

  std::string_view rest() const { return block_.rest(); }
  std::string_view next_line() { return block_.next_line(); }
  std::string_view peek_line() const;
  bool is_at_end() const { return rest().empty() && block_.block().is_last(); }
  bool is_unterminated() const { return block_.is_unterminated(); }

  void add_frame(std::string_view text) { frames_.push_back({text}); }
  bool has_frames() const { return !frames_.empty(); }
  bool has_keys() const { return !record_.thread_name.empty() || record_.pid != kUnknownTaskId; }

  // The frame added last since `end_stack`, or else empty.
  std::string_view outermost_frame() const;

  // Says what the frames added since the previous call are.
  void end_stack(FrameKind kind);

  // Keys come in any order, but the kernel's frames are always called by the user's.
  void move_kernel_frames_to_leaf();

  // Nothing says what a key means. Texts name the thread; the first two numbers are its ids.
  void add_key(std::string_view key);

  CountedRecord& record() { return record_; }
  void end_record(Weight count);
  void drop_record(const Reason& reason, std::string_view detail = {});

  // For a line that belongs to no record.
  void skip_line(std::string_view line);
  void report(const Reason& reason, std::string_view detail = {}, uint64_t count = 1) {
    block_.report(reason, detail, count);
  }

  void finish();

 private:
  struct PendingFrame {
    std::string_view text;
    FrameKind kind = FrameKind::user;
  };

  void remember_frames();
  void clear_record();

  BlockScan<CountedRecord>& block_;
  bool keeps_filler_;
  bool is_past_preamble_ = false;
  CountedRecord record_;
  std::vector<PendingFrame> frames_;
  size_t stack_start_ = 0;  // in `frames_`
  std::string tagged_text_;
  std::vector<std::string_view> tagged_frames_;
};

// Two lines of text with nothing but blank lines between them.
struct LinePair {
  std::string_view above;
  std::string_view below;
  bool are_adjacent = false;
};

struct CountedFormat {
  // Whether one record certainly ends above and another starts below.
  bool (*is_boundary)(const LinePair& lines);

  // Takes the next line, or more. Runs on any thread.
  std::function<void(CountedScan& scan)> read_line;

  // Runs on one thread at a time, and seldom twice for one text.
  FrameId (*frame)(ProfileBuilder& profile, std::string_view text, FrameKind kind);

  // What the counts are, unless the user names a unit.
  std::string_view metric = units::kSamples;
  std::string_view unit = units::kSamples;

  // The CPU time that one sample stands for, if the input says.
  Nanoseconds interval = 0;
};

void read_counted_stacks(ReadContext& context, const CountedFormat& format);

}  // namespace flamekit
