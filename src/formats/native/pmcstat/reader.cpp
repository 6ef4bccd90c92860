#include "formats/native/pmcstat/reader.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"
#include "formats/reader.h"
#include "formats/shared/tables/tree_builder.h"
#include "io/line_reader.h"

namespace flamekit::pmcstat {
namespace {

constexpr Reason kNotARow{Severity::skipped, "pmcstat-not-a-row",
                          "skipped a line that is neither a heading nor a row of the call graph",
                          "write the graph to a file of its own: pmcstat -R LOG -G FILE"};
constexpr Reason kWrongTotal{Severity::warning, "pmcstat-wrong-total",
                             "a section's rows do not add up to the samples in its heading",
                             "use the whole output of pmcstat -G"};
constexpr Reason kGarbledEvent{
    Severity::note, "pmcstat-garbled-event",
    "a section's event name is unreadable, so it counts as the event of the section beside it", ""};

// `@ inst_retired.any [35705 samples]`
struct Heading {
  std::string_view event;  // empty where pmcstat printed garbage
  int64_t samples = 0;
};

// ` 95.95%  [166]       function @ module`
struct Row {
  size_t indent = 0;
  uint32_t count = 0;
  std::string_view function;
  std::string_view module;  // empty if it is that of the row before
};

std::optional<Heading> parse_heading(std::string_view line) {
  line = trim_right(line);
  if (!take_prefix(line, "@ ") || !take_suffix(line, " samples]")) return std::nullopt;
  std::string_view count = take_last_word(line);
  const auto samples = take_prefix(count, "[") ? parse_integer<int64_t>(count) : std::nullopt;
  if (!samples) return std::nullopt;
  const std::string_view event = trim(line);
  const bool is_readable = consists_of(event, [](char c) { return c >= ' ' && c <= '~'; });
  return Heading{is_readable ? event : std::string_view(), *samples};
}

std::optional<Row> parse_row(std::string_view line) {
  std::string_view rest = trim_left(line);
  const size_t indent = line.size() - rest.size();
  if (rest.empty() || !is_digit(rest.front()) || !take_word(rest).ends_with('%'))
    return std::nullopt;
  rest = trim_left(rest);
  if (!take_prefix(rest, "[")) return std::nullopt;
  const auto count = parse_integer<uint32_t>(take_until(rest, ']'));
  rest = trim(rest);
  if (!count || rest.empty()) return std::nullopt;
  constexpr std::string_view kModuleMark = " @ ";
  const size_t mark = rest.find(kModuleMark);
  return Row{indent, *count, rest.substr(0, mark),
             mark == kNotFound ? std::string_view() : rest.substr(mark + kModuleMark.size())};
}

// For rows that come before any readable heading.
std::string first_event(std::string_view head) {
  while (!head.empty()) {
    const std::optional<Heading> heading = parse_heading(take_line(head));
    if (heading && !heading->event.empty()) return std::string(heading->event);
  }
  return std::string(units::kSamples);
}

// pmcstat writes a section for each event on each CPU. Its top rows are leaves.
class GraphReader {
 public:
  explicit GraphReader(ReadContext& context)
      : context_(context), event_(first_event(context.input.head())) {}

  void read() {
    LineReader lines(context_.input);
    bool has_preamble = false;
    while (const auto line = lines.next()) {
      if (trim(*line).empty()) continue;
      const Place place = Place::line(lines.number());
      if (const auto heading = parse_heading(*line)) {
        begin_section(*heading, place);
      } else if (const auto row = parse_row(*line); row && !lines.is_cut_off()) {
        add(*row, place);
      } else if (lines.is_unterminated() && tree_) {
        context_.diagnostics.report(kCutOff, place);
      } else if (tree_) {
        context_.diagnostics.report(kNotARow, place, excerpt(*line));
      } else if (!std::exchange(has_preamble, true)) {
        context_.diagnostics.report(kPreamble, place);
      }
    }
    if (!tree_) {
      context_.fail({}, "there is no call graph here; write one with: pmcstat -R LOG -G FILE");
    }
    end_section();
  }

 private:
  void begin_section(const Heading& heading, Place place) {
    end_section();
    if (heading.event.empty()) {
      context_.diagnostics.report(kGarbledEvent, place);
    } else {
      event_ = heading.event;
    }
    stated_samples_ = heading.samples;
    heading_place_ = place;
    samples_ = 0;
    begin_tree();
  }

  void begin_tree() {
    const MetricId metric = context_.profile.metric(event_, units::kSamples);
    context_.profile.set_sample_count(metric, metric);
    tree_.emplace(context_, std::vector{metric}, TreeDirection::inverted);
    top_indent_ = SIZE_MAX;
  }

  void add(const Row& row, Place place) {
    if (!tree_) begin_tree();
    if (row.indent <= top_indent_) {
      top_indent_ = row.indent;
      samples_ += row.count;
    }
    if (!row.module.empty()) module_ = row.module;
    const FrameKind kind = base_name(module_) == "kernel" ? FrameKind::kernel : FrameKind::user;
    const FrameId frame =
        context_.profile.symbol_frame({.symbol = row.function, .module = module_, .kind = kind});
    tree_->add({.indent = row.indent, .frame = frame, .place = place},
               TreeAmounts{.total = Figure{Weight(row.count)}});
  }

  void end_section() {
    if (tree_) tree_->finish();
    if (stated_samples_ && *stated_samples_ != samples_) {
      context_.diagnostics.report(kWrongTotal, heading_place_,
                                  fmt::format("{} of {}", samples_, *stated_samples_));
    }
  }

  ReadContext& context_;
  std::string event_;
  std::string module_;
  std::optional<TreeBuilder> tree_;
  size_t top_indent_ = SIZE_MAX;
  int64_t samples_ = 0;
  std::optional<int64_t> stated_samples_;
  Place heading_place_;
};

Confidence recognise(std::string_view head) {
  constexpr size_t kMostPreambleBytes = 8192;
  for (std::string_view rest = head.substr(0, kMostPreambleBytes); !rest.empty();) {
    const std::string_view line = take_line(rest);
    const std::optional<Row> row = parse_row(line);
    if (parse_heading(line) || (row && !row->module.empty())) return Confidence::certain;
  }
  return Confidence::none;
}

void read(ReadContext& context) { GraphReader(context).read(); }

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::pmcstat
