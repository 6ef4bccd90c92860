#include "formats/probes/bcc/allocations.h"

#include "formats/probes/bcc/frames.h"
#include "formats/shared/stacks/counted_stacks.h"
#include "io/line_reader.h"

namespace flamekit::bcc {
namespace {

constexpr Reason kEarlierReports{
    Severity::note, "bcc-earlier-reports",
    "passed over a report of memleak's, as the last one holds all that is still allocated", ""};
constexpr Reason kTopStacksOnly{Severity::note, "bcc-top-stacks",
                                "memleak printed only its largest stacks",
                                "to see more, record with a larger --top"};

struct Allocations {
  Weight bytes;
  std::optional<Weight> count;  // memleak's
  std::vector<FrameId> frames;  // leaf first
};

// `4096 bytes allocated at:`, or `80 bytes in 5 allocations from stack`.
std::optional<Allocations> parse_amount(std::string_view line) {
  const std::optional<Weight> bytes = parse_count(take_word(line));
  if (!bytes || take_word(line) != "bytes") return std::nullopt;
  if (trim(line) == "allocated at:") return Allocations{*bytes};
  if (take_word(line) != "in") return std::nullopt;
  const std::optional<Weight> count = parse_count(take_word(line));
  if (!count || trim(line) != "allocations from stack") return std::nullopt;
  return Allocations{*bytes, count};
}

// `[11:16:33] Top 10 stacks with outstanding allocations:` gives 10.
std::optional<size_t> parse_report_heading(std::string_view line) {
  if (!line.starts_with('[') || !take_suffix(line, " stacks with outstanding allocations:")) {
    return std::nullopt;
  }
  return parse_integer<size_t>(take_last_word(line));
}

// With -a, memleak lists each block. mallocstacks repeats the bytes under the stack.
bool repeats_known_facts(std::string_view text) {
  return text == "^C" || text == "done" || parse_count(text) ||
         starts_with_any(text, {"Attaching to ", "Tracing outstanding ", "using ", "addr = "});
}

// The libbpf version of memleak starts a frame with `0 [<00007f3a10114a92>] `.
std::string_view without_frame_number(std::string_view text) {
  std::string_view rest = text;
  if (!consists_of(take_word(rest), is_digit) || !take_word(rest).starts_with("[<")) return text;
  rest = trim(rest);
  if (rest == "<null sym>") return {};
  // After the offset comes the module, or else the source line.
  return rest.ends_with(']') ? rest : rest.substr(0, rest.find(' ', rest.find("+0x")));
}

class AllocationReader {
 public:
  explicit AllocationReader(ReadContext& context) : context_(context), lines_(context.input) {}

  void read() {
    while (const auto line = lines_.next()) {
      if (!trim(*line).empty()) read_line(*line);
    }
    // The root comes last, so what is left of the stack would hang in the wrong place.
    if (context_.input.fault() && is_in_stack_) stacks_.pop_back();
    constexpr size_t kDefaultTop = 10;
    if (top_ >= kDefaultTop && stacks_.size() >= top_) context_.diagnostics.report(kTopStacksOnly);
    for (Allocations& stack : stacks_) add(stack);
  }

 private:
  void read_line(std::string_view line) {
    const Place place = Place::line(lines_.number());
    const std::string_view text = trim(line);
    if (auto amount = parse_amount(text)) {
      stacks_.push_back(*std::move(amount));
      is_in_stack_ = true;
    } else if (const auto top = parse_report_heading(text)) {
      if (!stacks_.empty()) context_.diagnostics.report(kEarlierReports);
      stacks_.clear();
      top_ = *top;
      is_in_stack_ = false;
    } else if (repeats_known_facts(text)) {
      return;
    } else if (is_in_stack_ && is_blank(line.front())) {
      if (text == "stack information lost") return;
      stacks_.back().frames.push_back(
          make_frame(context_.profile, without_frame_number(text), FrameKind::user));
    } else {
      const bool has_begun = context_.lines.used > 0;
      const Reason& reason = !has_begun                 ? kPreamble
                             : lines_.is_unterminated() ? kCutOff
                                                        : kStrayLine;
      return context_.diagnostics.report(reason, place, excerpt(line));
    }
    ++context_.lines.used;
  }

  void add(Allocations& stack) {
    ProfileBuilder& profile = context_.profile;
    std::vector metrics{profile.metric(units::kBytes, units::kBytes)};
    std::vector weights{stack.bytes};
    if (stack.count) {
      metrics.push_back(profile.metric("allocations", "allocations"));
      weights.push_back(*stack.count);
    }
    std::ranges::reverse(stack.frames);
    profile.add(profile.table(metrics), {profile.stack(stack.frames)}, weights);
  }

  ReadContext& context_;
  LineReader lines_;
  std::vector<Allocations> stacks_;  // of the latest report
  size_t top_ = 0;
  bool is_in_stack_ = false;
};

}  // namespace

bool has_allocations(std::string_view head) {
  return has_telling_line(head, [](std::string_view /*above*/, std::string_view line) {
    return parse_amount(line) || parse_report_heading(trim(line));
  });
}

void read_allocations(ReadContext& context) { AllocationReader(context).read(); }

}  // namespace flamekit::bcc
