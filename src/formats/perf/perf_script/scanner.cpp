#include "formats/perf/perf_script/scanner.h"

#include "base/wide_text.h"
#include "formats/perf/perf_script/frame_text.h"
#include "sampling/event_metrics.h"

namespace flamekit::perf_script {
namespace {

constexpr Reason kUnknownLine{
    Severity::skipped, "perf-unknown-line", "skipped a line that is not part of a sample",
    "keep perf's messages and the program's output out of the file: perf script > FILE"};
constexpr Reason kHeadlessFrames{Severity::skipped, "perf-headless-frames",
                                 "skipped a frame that has no sample heading above it",
                                 "cut or filter perf script's output only at blank lines"};
constexpr Reason kOtherRecord{Severity::note, "perf-other-record",
                              "passed over a record that is not a sample", ""};

// After its tab, perf right-aligns the address in 16 columns, which makes for a quick test.
bool is_tabbed_frame(std::string_view line) {
  constexpr size_t kLastDigit = 16;
  const bool is_aligned = line.size() > kLastDigit + 1 && is_hex(line[kLastDigit]) &&
                          line[kLastDigit + 1] == ' ' && (line[1] == ' ' || is_hex(line[1]));
  return is_aligned || starts_with_address(line);
}

class Scanner {
 public:
  Scanner(const Layout& layout, BlockScan<Heading>& scan)
      : layout_(layout), scan_(scan), frames_(scan.frames()) {
    constexpr size_t kUsualLineBytes = 64;
    line_ends_.reserve(scan.rest().size() / kUsualLineBytes);
    for_each_place(scan.rest(), '\n', [&](size_t end) { line_ends_.push_back(end); });
  }

  void run() {
    while (!scan_.rest().empty()) {
      if (sample_) read_common_frames();
      if (!scan_.rest().empty()) read_line();
    }
    if (sample_ && scan_.block().is_cut_off()) drop_cut_off_sample();
    end_sample();
  }

 private:
  // The hot loop, for whole frames without a source line. A frame's text includes its line end.
  [[gnu::flatten]] void read_common_frames() {
    lines_.clear();
    const std::string_view block = scan_.block().text();
    const size_t first = block.size() - scan_.rest().size();
    size_t start = first;
    for (size_t number = scan_.lines(); number < line_ends_.size(); ++number) {
      const size_t next = line_ends_[number] + 1;
      const std::string_view line(&block[start], next - start);
      const bool has_source_line = next < block.size() && block[next] == ' ';
      if (line.front() != '\t' || has_source_line || !is_tabbed_frame(line)) break;
      lines_.emplace_back(line.data(), line.size());
      start = next;
    }
    frames_.add_frames(lines_);
    scan_.skip(start - first, lines_.size());
  }

  void read_line() {
    const char* const start = scan_.rest().data();
    const std::string_view text = scan_.next_line();
    const Line line = layout_.classify(text);
    if (scan_.is_unterminated() && !looks_whole(line, text)) {
      if (!is_part_of_sample(line, text)) end_sample();
      return drop_cut_off_sample();
    }
    switch (line.kind) {
      case LineKind::frame: return read_frame(start, text);
      case LineKind::heading: return read_heading(line.heading);
      case LineKind::blank: return read_blank();
      case LineKind::extra_fields: return end_sample();
      case LineKind::comment: return;
      case LineKind::source_line:
      case LineKind::unknown: return scan_.report(kUnknownLine, excerpt(text));
    }
  }

  void read_frame(const char* start, std::string_view line) {
    const std::string_view text = with_source_line(start);
    if (!sample_) {
      if (layout_.has_headings) return scan_.report(kHeadlessFrames, excerpt(line));
      sample_.emplace();
    }
    frames_.add_frame(text);
  }

  void read_heading(const Heading& heading) {
    end_sample();
    if (heading.event.starts_with("PERF_RECORD_")) return read_other_record(heading);
    sample_ = heading;
    only_frame_ = layout_.frame_in(heading);
    if (!only_frame_.empty()) only_frame_ = with_source_line(only_frame_.data());
  }

  void read_other_record(const Heading& heading) {
    if (!heading.event.starts_with("PERF_RECORD_LOST"))
      return scan_.report(kOtherRecord, heading.event);
    std::string_view rest = heading.rest;
    scan_.report(sampling::kLostSamples, {},
                 parse_integer<uint64_t>(take_last_word(rest)).value_or(1));
  }

  // Where headings are empty lines, one opens each sample and the next closes it.
  void read_blank() {
    const bool is_heading = !sample_ && !layout_.has_headings && layout_.has_chains;
    end_sample();
    if (is_heading && !scan_.rest().empty()) sample_.emplace();
  }

  // From `start` through the latest line, and through the next if that says where the frame is.
  std::string_view with_source_line(const char* start) {
    if (starts_with_source_line(scan_.rest())) scan_.next_line();
    return {start, scan_.rest().data()};
  }

  void end_sample() {
    if (!sample_) return;
    if (frames_.open_frames() == 0 && !only_frame_.empty()) frames_.add_frame(only_frame_);
    scan_.add(*sample_);
    sample_.reset();
    only_frame_ = {};
  }

  // Many whole files lack their last line end. A module's parenthesis shows that nothing is
  // missing.
  bool looks_whole(const Line& line, std::string_view text) const {
    if (line.kind == LineKind::comment || line.kind == LineKind::extra_fields) return true;
    if (line.kind == LineKind::blank) return !sample_ || !layout_.has_chains;
    if (scan_.block().is_cut_off()) return false;
    if (line.kind == LineKind::frame) return !layout_.has_modules || has_module(text);
    return line.kind == LineKind::heading && !layout_.has_chains &&
           (!layout_.has_modules || has_module(text)) &&
           (!layout_.has_events || !line.heading.event.empty());
  }

  bool is_part_of_sample(const Line& line, std::string_view text) const {
    const bool is_indented = !text.empty() && is_blank(text.front());
    return layout_.has_chains && (line.kind == LineKind::frame || is_indented);
  }

  // Frames run leaf first, so what is left of the sample lacks its root and would be misplaced.
  void drop_cut_off_sample() {
    if (sample_ && !layout_.has_chains) return end_sample();
    frames_.drop_stack();
    sample_.reset();
    scan_.report(kCutOff);
  }

  const Layout& layout_;
  BlockScan<Heading>& scan_;
  FrameMemo& frames_;
  std::vector<size_t> line_ends_;
  std::optional<Heading> sample_;
  std::vector<std::string_view> lines_;
  std::string_view only_frame_;  // from the heading; a call chain replaces it
};

}  // namespace

void scan_samples(const Layout& layout, BlockScan<Heading>& scan) { Scanner(layout, scan).run(); }

size_t whole_samples(const Layout& layout, std::string_view lines) {
  size_t blank_end = 0;  // of the line below, if that is blank
  while (!lines.empty()) {
    const size_t end = lines.size();
    const size_t start = lines.substr(0, end - 1).rfind('\n') + 1;
    std::string_view line = lines.substr(start);
    const LineKind kind = layout.classify(take_line(line)).kind;
    if (kind == LineKind::heading) return start;
    if (!layout.has_headings && blank_end > 0 && kind != LineKind::blank) return blank_end;
    blank_end = kind == LineKind::blank ? end : 0;
    lines.remove_suffix(end - start);
  }
  return 0;
}

}  // namespace flamekit::perf_script
