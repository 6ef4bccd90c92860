#include "formats/probes/bpftrace/reader.h"

#include "formats/probes/bpftrace/entry.h"
#include "formats/probes/bpftrace/json.h"
#include "formats/probes/bpftrace/spaces.h"
#include "formats/reader.h"

namespace flamekit::bpftrace {
namespace {

constexpr std::string_view kKeysEnd = "]:";

constexpr Reason kUnclosedEntry{Severity::skipped, "bpftrace-unclosed-entry",
                                "skipped a stack that has no count",
                                "cut or filter bpftrace's output only before a line with @"};

// The `@name` of a line that starts an entry, or else empty. A script's `@name[key] = ` is none.
std::string_view map_name(std::string_view line) {
  if (!line.starts_with('@')) return {};
  size_t size = 1;
  while (size < line.size() && is_word(line[size])) ++size;
  const std::string_view rest = trim_right(line.substr(size));
  const bool has_keys =
      rest.starts_with('[') && (rest == "[" || rest.ends_with(',') || contains(rest, kKeysEnd));
  return has_keys || rest.starts_with(':') ? line.substr(0, size) : std::string_view();
}

bool is_banner(std::string_view line) {
  return (take_prefix(line, "Attaching ") || take_prefix(line, "Attached ")) &&
         parse_count(take_word(line)) && line.starts_with(" probe");
}

bool closes_keys(std::string_view line) {
  return (line.starts_with(']') || line.starts_with(',') || line.starts_with('@')) &&
         contains(line, kKeysEnd);
}

void skip_histogram_rows(CountedScan& scan) {
  while (scan.rest().starts_with('[') || scan.rest().starts_with('(')) scan.next_line();
}

void read_entry(CountedScan& scan, std::string_view map, std::string_view line) {
  if (line[map.size()] == ':') return pass_over_map(scan, map);
  const char* const keys_start = line.data() + map.size() + 1;
  while (!closes_keys(line)) {
    if (scan.is_at_end()) return scan.drop_record(kCutOff);
    if (scan.rest().empty() || scan.rest().starts_with('@')) {
      return scan.drop_record(kUnclosedEntry, map);
    }
    line = scan.next_line();
  }
  const size_t keys_end = line.rfind(kKeysEnd);
  const std::string_view value = trim(line.substr(keys_end + kKeysEnd.size()));
  if (value.empty() && scan.is_unterminated()) return scan.drop_record(kCutOff);
  add_entry(scan, map, {keys_start, line.data() + keys_end}, parse_count(value));
}

void read_line(CountedScan& scan) {
  const std::string_view line = scan.next_line();
  if (const std::string_view map = map_name(line); !map.empty()) {
    read_entry(scan, map, line);
    return skip_histogram_rows(scan);
  }
  if (is_json_message(line)) return read_json_message(scan, line);
  if (trim(line).empty() || is_banner(line)) return;
  if (std::string_view lost = line; take_prefix(lost, "Lost ") && take_suffix(lost, " events")) {
    return report_lost_events(scan, parse_integer<uint64_t>(lost).value_or(1));
  }
  if (line.starts_with('@') && scan.is_unterminated()) return scan.drop_record(kCutOff);
  scan.skip_line(line);
}

bool is_json_map(std::string_view line) {
  return is_json_message(line) && contains(line.substr(0, 40), R"("data": {"@)");
}

bool is_boundary(const LinePair& lines) {
  return !map_name(lines.below).empty() || is_json_map(lines.below);
}

bool is_telling(std::string_view /*above*/, std::string_view line) {
  const std::string_view map = map_name(line);
  return (!map.empty() && line[map.size()] == '[') || is_json_map(line) || is_banner(line) ||
         line.starts_with(R"({"type": "attached_probes")");
}

Confidence recognise(std::string_view head) {
  return has_telling_line(head, is_telling) ? Confidence::certain : Confidence::none;
}

FrameId make_frame(ProfileBuilder& profile, std::string_view text, FrameKind kind) {
  std::string restored;
  if (!contains(text, " ")) text = restored = with_spaces_restored(text);
  // Raw mode prints addresses without a prefix. A symbol always has an offset.
  const std::string spelled = (consists_of(text, is_hex) ? "0x" : "") + std::string(text);
  FrameInfo frame = parse_frame(spelled);
  frame.verbatim = text;
  frame.kind = kind;
  return profile.symbol_frame(frame);
}

void read(ReadContext& context) {
  read_counted_stacks(context, {is_boundary, read_line, make_frame});
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::bpftrace
