#include "base/limits.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace flamekit {
namespace {

constexpr std::string_view kPowersOf1024 = "KMGT";
constexpr uint64_t kLargestAmount = uint64_t{1} << 60;

std::optional<uint64_t> parse_amount(std::string_view text) {
  const size_t power = text.empty() ? 0 : kPowersOf1024.find(text.back()) + 1;
  if (power > 0) text.remove_suffix(1);
  const uint64_t number = parse_integer<uint64_t>(text).value_or(0);
  if (number == 0 || number > kLargestAmount >> (10 * power)) return std::nullopt;
  return number << (10 * power);
}

std::string amount_text(uint64_t amount) {
  size_t power = 0;
  for (; power < kPowersOf1024.size() && amount % 1024 == 0; ++power) amount /= 1024;
  return fmt::format("{}{}", amount, power > 0 ? kPowersOf1024.substr(power - 1, 1) : "");
}

// `excess` has a place for the limit.
[[noreturn]] void refuse_excess(fmt::format_string<std::string> excess, std::string_view name,
                                uint64_t limit, std::optional<uint64_t> offset = {}) {
  throw ContentError(
      fmt::format("{}; if the file is sound, raise the limit: --limit {}={}",
                  fmt::format(excess, amount_text(limit)), name, amount_text(limit * 4)),
      offset);
}

}  // namespace

void Limits::set(std::string_view assignment) {
  constexpr std::pair<std::string_view, uint64_t Limits::*> kMembers[] = {
      {"record", &Limits::record},
      {"name", &Limits::name},
      {"depth", &Limits::depth},
      {"unpacked", &Limits::unpacked}};
  const std::string_view wanted = take_until(assignment, '=');
  const std::optional<uint64_t> amount = parse_amount(assignment);
  for (const auto& [word, member] : kMembers) {
    if (word != wanted || !amount) continue;
    this->*member = *amount;
    return;
  }
  throw UsageError("--limit takes record, name, depth or unpacked, and an amount: record=1G");
}

void Limits::check_record(uint64_t held, uint64_t offset) const {
  if (held >= record) {
    refuse_excess("a line or record is longer than {} bytes", "record", record, offset);
  }
}

void Limits::check_name(std::string_view text) const {
  if (text.size() > name) refuse_excess("a name is longer than {} bytes", "name", name);
}

void Limits::check_depth(uint64_t frames) const {
  if (frames > depth) refuse_excess("a stack is deeper than {} frames", "depth", depth);
}

void Limits::check_unpacked(uint64_t packed_bytes, uint64_t unpacked_bytes) const {
  if (unpacked_bytes > unpacked && unpacked_bytes / 1000 > packed_bytes) {
    refuse_excess("it unpacks to more than {} bytes, and to over 1,000 times its size", "unpacked",
                  unpacked);
  }
}

}  // namespace flamekit
