#include "formats/runtimes/ghc/reader.h"

#include <fmt/format.h>

#include "base/json_reader.h"
#include "formats/runtimes/ghc/cost_centres.h"
#include "formats/runtimes/ghc/json.h"
#include "formats/shared/frames/frames_by_text.h"
#include "io/line_reader.h"

namespace flamekit::ghc {
namespace {

constexpr std::string_view kTitle = "Time and Allocation Profiling Report";
constexpr int64_t kPerMille = 1000;

constexpr Reason kBadRow{Severity::skipped, "ghc-bad-row", "skipped a line that is no whole row",
                         "use the file as the program wrote it"};
constexpr Reason kWrongSum{Severity::warning, "ghc-wrong-sum",
                           "the rows do not add up to the report's total",
                           "use the whole file, as the program wrote it"};
constexpr Reason kOnlySummary{Severity::warning, "ghc-only-summary",
                              "the report lacks its tree, so only the costliest centres are known",
                              "use the whole file, as the program wrote it"};
constexpr Reason kRoundedShares{Severity::note, "ghc-rounded-shares",
                                "the report rounds each cost to 0.1% of the total",
                                "+RTS -P gives exact ones"};

Confidence recognise(std::string_view head) {
  if (starts_like_json(head)) return is_json_report(head) ? Confidence::certain : Confidence::none;
  const size_t title = head.find(kTitle);
  return title != kNotFound && contains(head.substr(title), "total time ") ? Confidence::certain
                                                                           : Confidence::none;
}

// What a table's heading says of its rows.
struct Columns {
  explicit Columns(std::string_view heading)
      : module(heading.find("MODULE")),
        is_tree(contains(heading, " entries ") || contains(heading, " scc ")),
        has_number(contains(heading, " no. ")),
        is_exact(contains(heading, " ticks ")) {}

  size_t module;  // where that starts
  bool is_tree;
  bool has_number;
  bool is_exact;
};

std::optional<int64_t> take_last_count(std::string_view& row) {
  const auto count = parse_integer<int64_t>(take_last_word(row));
  return count >= 0 ? count : std::nullopt;
}

// GHC 7 puts no space before a stack's number once that fills its six places.
bool take_last_number(std::string_view& row) {
  constexpr size_t kPlaces = 6;
  const std::string_view whole = trim_right(row);
  if (take_last_count(row)) return true;
  if (whole.size() < kPlaces) return false;
  row = whole.substr(0, whole.size() - kPlaces);
  return consists_of(whole.substr(row.size()), is_digit);
}

// `12.3`, in thousandths.
std::optional<int64_t> take_last_share(std::string_view& row) {
  const std::string_view word = take_last_word(row);
  if (word.size() < 3 || is_digit(word[word.size() - 2]) || !is_digit(word.back())) return {};
  const auto whole = parse_integer<uint8_t>(word.substr(0, word.size() - 2));
  return whole && *whole <= 100 ? std::optional(std::min(*whole * 10 + word.back() - '0', 1000))
                                : std::nullopt;
}

int64_t part_of(int64_t total, int64_t per_mille) {
  return static_cast<int64_t>((Int128{total} * per_mille + kPerMille / 2) / kPerMille);
}

class TextReport {
 public:
  explicit TextReport(ReadContext& context) : context_(context), lines_(context.input) {}

  void read() {
    while (const auto line = lines_.next()) read_line(trim_right(*line));
    if (!tick_)
      context_.fail({},
                    "found no `total time` of a GHC report; use the file as the program wrote it");
    end_report();
  }

 private:
  void read_line(std::string_view line) {
    std::string_view text = trim_left(line);
    if (text.empty() || (columns_ && read_row(line, line.size() - text.size()))) return;
    if (contains(text, kTitle)) {
      end_report();
      has_title_ = true;
    } else if (take_prefix(text, "total time ")) {
      read_total_time(text);
    } else if (take_prefix(text, "total alloc = ")) {
      total_.bytes = parse_integer<int64_t>(replace_all(take_word(text), ",", "")).value_or(0);
      total_.bytes = std::max<int64_t>(total_.bytes, 0);
    } else if (text.starts_with("COST CENTRE") && tick_) {
      columns_.emplace(line);
      open_.clear();
    } else if (!has_title_) {
      report(kPreamble);
    } else if (columns_ && !text.starts_with("individual")) {
      report(lines_.is_unterminated() ? kCutOff : kBadRow);
    }
  }

  void report(const Reason& reason) {
    context_.diagnostics.report(reason, Place::line(lines_.number()));
  }

  // ` = 0.24 secs   (12 ticks @ 20 ms)`. The seconds are rounded, and divided by the processors.
  void read_total_time(std::string_view text) {
    take_until(text, '(');
    const auto ticks = parse_integer<uint32_t>(take_word(text));
    take_until(text, '@');
    const auto length = parse_integer<uint32_t>(take_word(text));
    const std::string_view unit = take_word(text).substr(0, 2);
    if (!ticks || !length || (unit != "us" && unit != "ms")) return report(kBadRow);
    total_.ticks = *ticks;
    tick_ = Nanoseconds{*length} * (unit == "us" ? 1'000 : 1'000'000);
  }

  // A source's place may have spaces, so the figures are read from the right.
  bool read_row(std::string_view row, size_t indent) {
    const Columns& columns = *columns_;
    using Figure = std::optional<int64_t>;
    const Figure bytes = columns.is_exact ? take_last_count(row) : 0;
    const Figure ticks = columns.is_exact ? take_last_count(row) : 0;
    if (columns.is_tree && !(take_last_share(row) && take_last_share(row))) return false;
    const Figure bytes_share = take_last_share(row);
    const Figure ticks_share = take_last_share(row);
    const Figure entries = columns.is_tree ? take_last_count(row) : 0;
    if (!bytes || !ticks || !bytes_share || !ticks_share || !entries ||
        (columns.has_number && !take_last_number(row)) || trim_right(row).size() <= indent) {
      return false;
    }
    const Costs costs{stack_of(frame_of(trim_right(row), indent), columns.is_tree ? indent : 0),
                      columns.is_exact ? *ticks : part_of(total_.ticks, *ticks_share),
                      columns.is_exact ? *bytes : part_of(total_.bytes, *bytes_share), *entries};
    (columns.is_tree ? tree_ : summary_).push_back(costs);
    ++context_.lines.used;
    return true;
  }

  FrameId frame_of(std::string_view names, size_t indent) {
    // A label may have spaces too. But a long one, or one in UTF-8, moves the module to the right.
    size_t split = columns_->module;
    if (split <= indent || split >= names.size() || !is_blank(names[split - 1]) ||
        !is_upper(names[split])) {
      split = std::min(names.find(' ', indent), names.size());
    }
    std::string_view label = names.substr(indent, split - indent);
    label = trim_right(label.substr(0, label.find("  ")));  // much of a row is padding
    names.remove_prefix(split);
    const std::string_view module = take_word(names);
    const std::string_view source = trim_left(names);
    key_.assign(label).append("\n").append(module).append("\n").append(source);
    return frames_.of(key_, [&](std::string_view) {
      return cost_centre_frame(context_.profile, label, module, source);
    });
  }

  StackId stack_of(FrameId frame, size_t indent) {
    while (!open_.empty() && open_.back().first >= indent) open_.pop_back();
    const StackId parent = open_.empty() ? kEmptyStack : open_.back().second;
    return open_.emplace_back(indent, context_.profile.stack(parent, frame)).second;
  }

  void end_report() {
    if (!tick_) return;
    std::vector<Costs>& rows = tree_.empty() ? summary_ : tree_;
    tree_.empty() ? context_.diagnostics.report(kOnlySummary) : check_sum();
    if (!rows.empty() && (tree_.empty() || !columns_->is_exact)) {
      const StackId root = tree_.empty() ? kEmptyStack : tree_.front().stack;
      const FrameId other = context_.profile.frame({.name = "[other]"});
      rows.push_back({context_.profile.stack(root, other), settle(rows, &Costs::ticks),
                      settle(rows, &Costs::bytes)});
    }
    add_costs(context_, rows, *tick_);
    tree_.clear();
    summary_.clear();
    open_.clear();
    columns_.reset();
    tick_.reset();
    total_ = {};
  }

  void check_sum() const {
    // With up to a thousand ticks, a share leaves no doubt about their number.
    const bool is_rounded = !columns_->is_exact && total_.ticks > kPerMille;
    if (is_rounded) context_.diagnostics.report(kRoundedShares);
    const Int128 slack = is_rounded ? Int128{total_.ticks / (2 * kPerMille) + 1} * tree_.size() : 0;
    const Int128 sum = sum_of(tree_, &Costs::ticks);
    if (sum < total_.ticks - slack || sum > total_.ticks + slack) {
      context_.diagnostics.report(kWrongSum, {}, fmt::format("{} of {} ticks", sum, total_.ticks));
    }
  }

  static Int128 sum_of(const std::vector<Costs>& rows, int64_t Costs::* cost) {
    Int128 sum = 0;
    for (const Costs& row : rows) sum += row.*cost;
    return sum;
  }

  // Rounded rows seldom add up to the total. If they have too much, each gives up the same amount,
  // as each was rounded alike. Returns what they lack.
  int64_t settle(std::vector<Costs>& rows, int64_t Costs::* cost) const {
    Int128 excess = sum_of(rows, cost) - total_.*cost;
    if (excess <= 0) return static_cast<int64_t>(-excess);
    std::vector<int64_t*> costs;
    costs.reserve(rows.size());
    for (Costs& row : rows) costs.push_back(&(row.*cost));
    std::stable_sort(costs.begin(), costs.end(), [](auto* a, auto* b) { return *a < *b; });
    for (size_t i = 0; i < costs.size(); ++i) {
      const Int128 taken = std::min<Int128>(*costs[i], excess / (costs.size() - i));
      *costs[i] -= static_cast<int64_t>(taken);
      excess -= taken;
    }
    return 0;
  }

  ReadContext& context_;
  LineReader lines_;
  FramesByText<> frames_;
  std::string key_;
  bool has_title_ = false;

  std::optional<Nanoseconds> tick_;
  Costs total_;
  std::optional<Columns> columns_;
  std::vector<std::pair<size_t, StackId>> open_;  // the latest row of each indent
  std::vector<Costs> summary_;
  std::vector<Costs> tree_;
};

void read(ReadContext& context) {
  if (starts_like_json(context.input.head())) return read_json_report(context);
  TextReport(context).read();
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::ghc
