#include "formats/probes/bpftrace/entry.h"

#include "formats/probes/bpftrace/spaces.h"

namespace flamekit::bpftrace {
namespace {

// Takes `@file:12`. Names and paths hold `@` too, but this one follows the offset, if there is one.
void take_source(std::string_view& text, FrameInfo& frame) {
  for (size_t at = text.find('@'); at != kNotFound; at = text.find('@', at + 1)) {
    const std::string_view name = text.substr(0, at);
    const size_t before_digits = name.find_last_not_of("0123456789");
    const bool has_offset = before_digits < at - 1 && name[before_digits] == '+';
    if (!frame.inlined && !has_offset) continue;
    const std::string_view source = text.substr(at + 1);
    const size_t colon = source.rfind(':');
    frame.file = source.substr(0, colon);
    frame.line = parse_integer<uint32_t>(source.substr(colon + 1)).value_or(0);
    text = name;
    return;
  }
}

constexpr Reason kOtherMap{Severity::note, "bpftrace-other-map",
                           "passed over a map that is not keyed by a stack",
                           "to draw a map, put kstack or ustack among its keys"};
constexpr Reason kNotACount{Severity::skipped, "bpftrace-not-a-count",
                            "skipped a stack whose value is not one number",
                            "aggregate stacks with count() or sum(), not hist() or stats()"};
constexpr Reason kLostEvents{Severity::warning, "bpftrace-lost-events",
                             "bpftrace lost events while recording",
                             "print less, or raise BPFTRACE_PERF_RB_PAGES"};

// Where Linux's stacks start on x86-64 and arm64.
constexpr std::string_view kKernelEntries[] = {
    "entry_SYS",     "asm_exc_",           "asm_sysvec_",          "asm_common_interrupt",
    "ret_from_fork", "ret_from_intr",      "secondary_startup_64", "common_startup_64",
    "page_fault",    "async_page_fault",   "apic_timer_interrupt", "el0t_",
    "el0_sync",      "__primary_switched", "__secondary_switched"};

bool is_kernel_address(std::string_view word) {
  take_prefix(word, "0x");
  return word.size() == 16 && word.starts_with("ffff") && consists_of(word, is_hex);
}

// The output does not say which key is the kernel's stack, but its outermost frame does.
void end_stack(CountedScan& scan) {
  std::string_view frame = scan.outermost_frame();
  std::string restored;
  if (is_perf_frame_without_spaces(frame)) frame = restored = with_spaces_restored(frame);
  const std::string_view word = take_word(frame);
  const bool is_kernel =
      is_kernel_address(word) || std::any_of(std::begin(kKernelEntries), std::end(kKernelEntries),
                                             [&](auto entry) { return word.starts_with(entry); });
  scan.end_stack(is_kernel ? FrameKind::kernel : FrameKind::user);
}

// Returns whether one of the keys is a stack, of which nothing shows on this line.
bool add_keys(CountedScan& scan, std::string_view line) {
  bool has_stack = false;
  for (const std::string_view key : split(line, ",")) {
    if (trim(key).empty()) {
      has_stack = true;
    } else {
      scan.add_key(trim(key));
    }
  }
  return has_stack;
}

}  // namespace

void add_entry(CountedScan& scan, std::string_view map, std::string_view keys,
               std::optional<Weight> count) {
  const bool has_stack = add_keys(scan, take_line(keys));
  if (!has_stack) return pass_over_map(scan, map);
  if (!count) return scan.drop_record(kNotACount, map);
  while (!keys.empty()) {
    const std::string_view line = take_line(keys);
    if (line.starts_with(',')) {
      end_stack(scan);
      add_keys(scan, line);
    } else if (!trim(line).empty()) {
      scan.add_frame(is_perf_frame_without_spaces(line) ? line : trim(line));
    }
  }
  end_stack(scan);
  scan.move_kernel_frames_to_leaf();
  scan.record().metric = map;
  scan.end_record(*count);
}

void pass_over_map(CountedScan& scan, std::string_view map) { scan.drop_record(kOtherMap, map); }

void report_lost_events(CountedScan& scan, uint64_t count) { scan.report(kLostEvents, {}, count); }

FrameInfo parse_frame(std::string_view text) {
  FrameInfo frame;
  std::string_view rest = text;
  const auto address = parse_integer<uint64_t>(take_word(rest), 16);
  if (address && !rest.empty()) {
    frame.address = *address;
    text = trim_left(rest);
    auto parts = split_last_brackets(text, '(', ')');
    if (parts && take_suffix(parts->before, " ")) {
      frame.module = parts->inside;
      text = parts->before;
    }
  }
  frame.inlined = take_prefix(text, "[inlined]") || frame.module == "inlined";
  if (frame.module == "inlined") frame.module = {};
  text = trim_left(text);
  take_source(text, frame);
  if (const size_t plus = text.rfind('+');
      plus != kNotFound && consists_of(text.substr(plus + 1), is_digit)) {
    text = text.substr(0, plus);
  }
  if (frame.module == kUnknownName) frame.module = {};
  if (frame.module.empty() || !text.starts_with("0x")) frame.symbol = text;
  return frame;
}

}  // namespace flamekit::bpftrace
