#include "formats/interchange/folded/reader.h"

#include "base/wide_text.h"
#include "formats/interchange/folded/spelling.h"
#include "formats/reader.h"
#include "formats/shared/stacks/stack_records.h"
#include "io/transcode.h"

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

// In pasted text, the blank before the weight may be a no-break space.
std::optional<Weight> take_pasted_weight(std::string_view& line, std::string_view word, int shift) {
  const size_t space = word.rfind(kNoBreakSpace);
  if (space == kNotFound) return std::nullopt;
  line = {line.data(), line.size() + space + kNoBreakSpace.size()};
  return Weight::parse(word.substr(space + kNoBreakSpace.size()), shift);
}

// Names hold spaces, so a weight is taken from the end. A blank must stand before it.
std::optional<Weight> take_weight(std::string_view& line, int shift = 0) {
  const std::string_view word = take_last_word(line);
  if (const auto weight = line.empty() ? std::nullopt : Weight::parse(word, shift)) [[likely]] {
    return weight;
  }
  const auto weight = take_pasted_weight(line, word, shift);
  while (take_suffix(line, kNoBreakSpace)) {
  }
  return weight;
}

// Blanks before the weight are padding, unless they are all of the leaf's name: that is how
// stackcollapse-perf.pl writes a missing symbol. Some tools end every frame with `;`, the leaf too.
std::string_view without_padding(std::string_view stack) {
  std::string_view trimmed = trim_right(stack);
  if (trimmed.ends_with(';') && stack.size() > trimmed.size() + 1) {
    return stack.substr(0, stack.size() - 1);
  }
  while (take_suffix(trimmed, ";")) {
  }
  return trimmed;
}

// Turns the stacks of successive lines into tokens.
class StackSplitter {
 public:
  explicit StackSplitter(FrameMemo& memo) : memo_(memo) {}

  [[gnu::flatten]] void split(std::string_view stack) {
    // In sorted text, most of a line is the start of the one before.
    const size_t shared = common_prefix_size(stack, previous_);
    while (!separators_.empty() && separators_.back() >= shared) separators_.pop_back();
    memo_.repeat_frames(separators_.size());
    previous_ = stack;
    if (stack.empty()) return;

    const size_t known = separators_.empty() ? 0 : separators_.back() + 1;
    names_.clear();
    size_t start = known;
    for_each_place(stack.substr(known), ';', [&](size_t place) {
      const size_t end = separators_.emplace_back(known + place);
      names_.emplace_back(&stack[start], end - start);
      start = end + 1;
    });
    names_.push_back(stack.substr(start));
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
  size_t with_calls = 0;
  size_t with_two_weights = 0;
  size_t settings = 0;  // `key = 1`, `key: 1`, or nothing but numbers
  size_t phrases = 0;   // several words, or what is left of a row of numbers
  size_t other_lines = 0;
  bool has_comments = false;
  bool is_as_written = true;  // as by flamekit: sorted, and with one space before each weight
  bool repeats_a_diff_stack = false;
};

// In code, prose and the comments of some languages, a `;` starts the line or has a blank after it.
bool has_call(std::string_view stack) {
  stack = trim(stack);
  for (size_t at = stack.find(';', 1); at != kNotFound; at = stack.find(';', at + 1)) {
    if (stack[at - 1] != ';' && (at + 1 == stack.size() || !is_blank(stack[at + 1]))) return true;
  }
  return false;
}

bool is_setting(std::string_view stack) {
  stack = trim(stack);
  return stack.ends_with('=') || stack.ends_with(':') || stack.starts_with("#define") ||
         consists_of(stack, [](char c) { return is_digit(c) || contains(" \t.,:/-", {&c, 1}); });
}

Census take_census(std::string_view head) {
  Census census;
  StringTable diff_stacks;
  for (std::string_view previous; !head.empty();) {
    const bool is_terminated = contains(head, "\n");
    const std::string_view whole = take_line(head);
    std::string_view line = whole;
    census.has_comments |= is_ignorable(line) && line.starts_with('#');
    if (is_ignorable(line)) continue;
    if (!take_weight(line)) {
      census.other_lines += is_terminated && !whole.starts_with('#') ? 1 : 0;
      census.has_comments |= whole.starts_with('#');
      continue;
    }
    const std::string_view stack = line;
    census.is_as_written &= previous < whole && stack.ends_with(' ') && !is_blank(whole.back());
    previous = whole;
    if (take_weight(line)) {
      ++census.with_two_weights;
      census.repeats_a_diff_stack |= diff_stacks.find(line).has_value();
      diff_stacks.intern(line);
    } else if (trim(stack).empty() || (!is_terminated && census.with_two_weights > 0)) {
      continue;  // neither says anything about the format
    }
    ++census.stacks;
    census.with_calls += has_call(stack) ? 1 : 0;
    census.phrases += contains(trim(stack), " ") || is_digit(whole.front()) ? 1 : 0;
    census.settings += is_setting(stack) ? 1 : 0;
  }
  return census;
}

// Lines that end in a number are common, so the evidence is a `;` between frames. Without one, only
// a list in which nothing else stands is taken, and only flamekit's own form of it without a doubt.
Confidence confidence_in(const Census& census) {
  if (census.stacks == 0) return Confidence::none;
  const size_t lines = census.stacks + census.other_lines;
  if (census.with_calls > 0 && census.other_lines == 0) return Confidence::plausible;
  if (census.with_calls * 4 >= lines && census.stacks >= census.other_lines) {
    return Confidence::plausible;
  }
  if (census.other_lines > 0 || census.has_comments) return Confidence::none;
  if (census.settings * 2 > census.stacks) {
    return census.is_as_written ? Confidence::doubtful : Confidence::none;
  }
  constexpr size_t kFewLines = 4;
  const bool is_typed_example = lines <= kFewLines && census.phrases == 0;
  return census.is_as_written || is_typed_example ? Confidence::plausible : Confidence::doubtful;
}

// `pool;lane 7 40` may be two weights or a name that ends in a number. It is two only if every line
// has two, and no stack repeats: difffolded.pl writes each once.
bool is_diff(const Census& census) {
  return census.with_two_weights == census.stacks && !census.repeats_a_diff_stack;
}

template <bool IsDiff>
Confidence recognise(std::string_view head) {
  const Census census = take_census(head);
  return !IsDiff || is_diff(census) ? confidence_in(census) : Confidence::none;
}

template <bool IsDiff>
bool fits_every_line(std::string_view head) {
  // Nearly all other files fail at their first line, and so cost nothing.
  std::string_view rest = head;
  std::string_view first = take_line(rest);
  if (!is_ignorable(first) && !take_weight(first)) return false;
  if (!contains(head, "\n")) return false;  // JSON that was cut off can end in a number too
  const Census census = take_census(head);
  return census.stacks > 0 && census.other_lines == 0 && (!IsDiff || is_diff(census)) &&
         (census.with_calls > 0 || (census.is_as_written && !census.has_comments));
}

template <bool IsDiff>
void read(ReadContext& context) {
  Syntax syntax(context, IsDiff);
  read_stack_records(context, syntax);
}

template <bool IsDiff>
constexpr Reader kReaderOf{.recognise = recognise<IsDiff>,
                           .read = read<IsDiff>,
                           .fits_every_line = fits_every_line<IsDiff>,
                           .keeps_no_break_spaces = true};

}  // namespace

const Reader kReader = kReaderOf<false>;
const Reader kDiffReader = kReaderOf<true>;

}  // namespace flamekit::folded
