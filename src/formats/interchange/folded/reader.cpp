#include "formats/interchange/folded/reader.h"

#include "formats/interchange/folded/spelling.h"
#include "formats/reader.h"
#include "formats/shared/stacks/stack_records.h"

namespace flamekit::folded {
namespace {

constexpr Reason kNoWeight{
    Severity::skipped, "folded-no-weight", "skipped a line that does not end in a weight",
    "write each line as root;…;leaf, a space, and a plain number such as 1234.5"};
constexpr Reason kOneWeight{Severity::skipped, "folded-one-weight",
                            "skipped a line with one weight in a file whose first lines have two",
                            "if its names merely end in numbers, pass --from folded"};

struct Weights {
  Weight after;
  Weight before;
};

bool is_ignorable(std::string_view line) {
  return trim(line).empty() || line == "#" || line.starts_with("# ") || line.starts_with("#\t");
}

// Names hold spaces, so a weight is taken from the end. A blank must stand before it.
std::optional<Weight> take_weight(std::string_view& line, int shift = 0) {
  const std::string_view word = take_last_word(line);
  return line.empty() ? std::nullopt : Weight::parse(word, shift);
}

// Blanks before the weight are padding, unless they are all of the leaf's name: that is how
// stackcollapse-perf.pl writes a missing symbol.
std::string_view without_padding(std::string_view stack) {
  const std::string_view trimmed = trim_right(stack);
  return trimmed.ends_with(';') ? stack.substr(0, stack.size() - 1) : trimmed;
}

// Turns the stacks of successive lines into tokens.
class StackSplitter {
 public:
  explicit StackSplitter(FrameMemo& memo) : memo_(memo) {}

  void split(std::string_view stack) {
    // In sorted text, most of a line is the start of the one before.
    const size_t shared = common_prefix_size(stack, previous_);
    while (!separators_.empty() && separators_.back() >= shared) separators_.pop_back();
    memo_.repeat_frames(separators_.size());
    previous_ = stack;
    if (stack.empty()) return;

    names_.clear();
    for (size_t start = separators_.empty() ? 0 : separators_.back() + 1;;) {
      const size_t end = stack.find(';', start);
      names_.push_back(stack.substr(start, end - start));
      if (end == kNotFound) break;
      separators_.push_back(end);
      start = end + 1;
    }
    memo_.add_frames(names_);
  }

 private:
  FrameMemo& memo_;
  std::vector<std::string_view> names_;
  std::string_view previous_;
  std::vector<size_t> separators_;  // in `previous_`
};

class Syntax {
 public:
  using Record = Weights;
  static constexpr StackOrder kOrder = StackOrder::root_first;

  Syntax(ReadContext& context, bool is_diff) : profile_(context.profile), is_diff_(is_diff) {
    std::string_view unit = context.options.unit;
    if (const auto shift = nanosecond_shift(unit)) {
      shift_ = *shift;
      unit = units::kNanoseconds;
    }
    if (unit.empty()) unit = units::kCount;
    std::vector metrics{profile_.metric(is_diff ? "after" : name_for(unit), unit)};
    if (is_diff) {
      metrics.push_back(profile_.metric("before", unit));
      profile_.set_baseline(metrics.front(), metrics.back());
    }
    table_ = profile_.table(metrics);
  }

  static size_t whole_records(std::string_view lines) { return every_line_is_a_record(lines); }

  void scan(BlockScan<Weights>& scan) const {
    StackSplitter splitter(scan.frames());
    while (!scan.rest().empty()) {
      const std::string_view line = scan.next_line();
      if (is_ignorable(line)) continue;
      std::string_view stack = line;
      const auto after = take_weight(stack, shift_);
      const auto before = is_diff_ ? take_weight(stack, shift_) : Weight();
      if (scan.is_unterminated() && (!after || !before || scan.block().is_cut_off())) {
        scan.report(kCutOff);
      } else if (after && before) {
        splitter.split(without_padding(stack));
        scan.add({*after, *before});
      } else if (!line.starts_with('#')) {
        scan.report(after ? kOneWeight : kNoWeight, excerpt(line));
      }
    }
  }

  void resolve(std::string_view text, std::vector<FrameId>& frames) {
    const FrameInfo frame = parse_frame(text);
    if (frame.name.size() < text.size()) profile_.spell_kinds();
    frames.push_back(profile_.frame(frame));
  }

  void add(const Weights& record, StackId stack) {
    const Weight weights[] = {record.after, record.before};
    profile_.add(table_, {.stack = stack}, std::span(weights, is_diff_ ? 2 : 1));
  }

 private:
  static std::string_view name_for(std::string_view unit) {
    return unit == units::kNanoseconds ? "time" : unit;
  }

  ProfileBuilder& profile_;
  const bool is_diff_;
  int shift_ = 0;
  TableId table_{};
};

struct Census {
  size_t stacks = 0;
  size_t with_two_weights = 0;
  size_t other_lines = 0;
  bool has_separator = false;
  bool repeats_a_diff_stack = false;
};

Census take_census(std::string_view head) {
  Census census;
  StringTable diff_stacks;
  while (!head.empty()) {
    const bool is_terminated = contains(head, "\n");
    std::string_view line = take_line(head);
    if (is_ignorable(line)) continue;
    if (!take_weight(line)) {
      census.other_lines += is_terminated && !line.starts_with('#') ? 1 : 0;
      continue;
    }
    const bool is_bare_number = trim(line).empty();
    census.has_separator |= contains(line, ";");
    if (take_weight(line)) {
      ++census.with_two_weights;
      census.repeats_a_diff_stack |= diff_stacks.find(line).has_value();
      diff_stacks.intern(line);
    } else if (is_bare_number || (!is_terminated && census.with_two_weights > 0)) {
      continue;  // neither says anything about the format
    }
    ++census.stacks;
  }
  return census;
}

bool is_folded(const Census& census) {
  return census.stacks > 0 &&
         (census.other_lines == 0 || (census.has_separator && census.stacks >= census.other_lines));
}

Confidence recognise(std::string_view head) {
  return is_folded(take_census(head)) ? Confidence::plausible : Confidence::none;
}

// `pool;lane 7 40` may be two weights or a name that ends in a number. It is two only if every line
// has two, and no stack repeats: difffolded.pl writes each once.
Confidence recognise_diff(std::string_view head) {
  const Census census = take_census(head);
  const bool is_diff =
      is_folded(census) && census.with_two_weights == census.stacks && !census.repeats_a_diff_stack;
  return is_diff ? Confidence::plausible : Confidence::none;
}

template <bool IsDiff>
void read(ReadContext& context) {
  Syntax syntax(context, IsDiff);
  read_stack_records(context, syntax);
}

}  // namespace

const Reader kReader{recognise, read<false>};
const Reader kDiffReader{recognise_diff, read<true>};

}  // namespace flamekit::folded
