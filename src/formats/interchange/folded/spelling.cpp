#include "formats/interchange/folded/spelling.h"

#include "base/text.h"

namespace flamekit::folded {
namespace {

struct Spelling {
  std::string_view suffix;
  FrameKind kind;
};

constexpr std::string_view kInlinedSuffix = "_[i]";
constexpr Spelling kSpellings[] = {
    {"_[k]", FrameKind::kernel}, {"_[j]", FrameKind::jit}, {"_[w]", FrameKind::waker}};

}  // namespace

FrameInfo parse_frame(std::string_view text) {
  if (take_suffix(text, kInlinedSuffix)) return {.name = text, .inlined = true};
  for (const auto& [suffix, kind] : kSpellings) {
    if (take_suffix(text, suffix)) return {.name = text, .kind = kind};
  }
  return {.name = text};
}

std::string_view kind_suffix(FrameKind kind, bool inlined) {
  if (inlined) return kInlinedSuffix;
  for (const Spelling& spelling : kSpellings) {
    if (spelling.kind == kind) return spelling.suffix;
  }
  return "";
}

std::string safe_name(std::string_view name) {
  std::string safe(name);
  for (char& c : safe) {
    if (c == ';') c = ':';
    if (c == '\n' || c == '\r') c = ' ';
  }
  // At a line's start it would be read as a comment, and its weight lost.
  if (safe == "#" || starts_with_any(safe, {"# ", "#\t"})) safe.replace(1, 1, "\u00a0");
  return safe;
}

}  // namespace flamekit::folded
