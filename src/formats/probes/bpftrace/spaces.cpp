#include "formats/probes/bpftrace/spaces.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit::bpftrace {
namespace {

// A name can start with the letters a to f, so the address does not simply end with its digits.
// Linux has the kernel at 16 digits, libraries and most programs at 12, and the rest from 0x400000.
size_t address_digits(std::string_view text, bool has_module) {
  constexpr size_t kKernelDigits = 16;
  constexpr size_t kUsualDigits = 12;
  constexpr uint64_t kLowestProgram = 0x400000;
  constexpr uint64_t kFunctionAlignment = 16;
  const auto most = static_cast<size_t>(std::ranges::find_if_not(text, is_hex) - text.begin());
  if (most == text.size()) return most;
  if (text[most] == 'x' && most > 1 && text[most - 1] == '0') return most - 1;  // `0x…`, no name
  if (most >= kKernelDigits && text.starts_with("ff") && !has_module) return kKernelDigits;
  if (most >= kUsualDigits && text.front() >= '5') return kUsualDigits;

  const uint64_t offset = parse_integer<uint64_t>(text.substr(text.rfind('+') + 1)).value_or(0);
  std::optional<size_t> shortest;
  for (size_t digits = 1; digits <= std::min(most, kKernelDigits); ++digits) {
    const uint64_t address = parse_integer<uint64_t>(text.substr(0, digits), 16).value_or(0);
    if (address < kLowestProgram || is_digit(text[digits])) continue;
    if ((address - offset) % kFunctionAlignment == 0) return digits;
    if (!shortest) shortest = digits;
  }
  return shortest.value_or(most);
}

// `4011f0function+12(module)`. Only a kernel frame lacks the module.
std::string with_fields_apart(std::string_view text) {
  std::string_view module;
  if (const size_t open = find_opening(text, '(', ')'); open != kNotFound) {
    module = text.substr(open);
    text = text.substr(0, open);
  }
  const size_t digits = address_digits(text, !module.empty() && module != "(inlined)");
  return std::string(
      trim(fmt::format("{} {} {}", text.substr(0, digits), text.substr(digits), module)));
}

}  // namespace

std::string with_spaces_restored(std::string_view frame) {
  std::string text = take_prefix(frame, "\t") ? with_fields_apart(frame) : std::string(frame);
  if (!contains(text, "anonymous") && !contains(text, "operator")) return text;
  for (const std::string_view phrase :
       {"(anonymous namespace)", "operator new", "operator delete"}) {
    // The bracket tells an operator from a function that has such a name.
    for (const std::string_view next : {"(", "[", "::"}) {
      const std::string whole = fmt::format("{}{}", phrase, next);
      text = replace_all(text, replace_all(whole, " ", ""), whole);
    }
  }
  return text;
}

}  // namespace flamekit::bpftrace
