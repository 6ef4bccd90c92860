#include "model/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "base/unicode.h"
#include "model/units.h"

namespace flamekit {

std::string describe_place(std::string_view file, Place place) {
  switch (place.kind) {
    case Place::Kind::line: return fmt::format("{}:{}", file, place.position);
    case Place::Kind::byte: return fmt::format("{}, byte {}", file, place.position);
    case Place::Kind::whole_file: break;
  }
  return std::string(file);
}

std::string Diagnostic::message() const {
  std::string text = file.empty() ? "" : describe_place(file, first_place) + ": ";
  text += reason.what;
  if (!first_detail.empty()) text += ": " + first_detail;
  if (count > 1) {
    text +=
        fmt::format(" ({} in all)", group_digits(Weight::from_double(static_cast<double>(count))));
  }
  if (!reason.cure.empty()) text += fmt::format("; {}", reason.cure);
  return text;
}

Diagnostic* Diagnostics::find(const Reason& reason) {
  for (Diagnostic& entry : entries_) {
    if (entry.reason.code == reason.code) return &entry;
  }
  return nullptr;
}

void Diagnostics::report(const Reason& reason, Place place, std::string_view detail,
                         uint64_t count) {
  if (Diagnostic* known = find(reason)) {
    known->count += count;
  } else {
    entries_.push_back({reason, file_, place, std::string(detail), count});
  }
}

void Diagnostics::restore(Diagnostic entry) {
  Reason& reason = entry.reason;
  entry.restored_words = std::make_shared<const std::string>(
      fmt::format("{}{}{}", reason.code, reason.what, reason.cure));
  std::string_view words = *entry.restored_words;
  for (std::string_view* part : {&reason.code, &reason.what, &reason.cure}) {
    *part = words.substr(0, part->size());
    words.remove_prefix(part->size());
  }
  remove(reason);
  entries_.push_back(std::move(entry));
}

bool Diagnostics::has(const Reason& reason) const {
  return std::ranges::any_of(
      entries_, [&](const Diagnostic& entry) { return entry.reason.code == reason.code; });
}

void Diagnostics::remove(const Reason& reason) {
  std::erase_if(entries_,
                [&](const Diagnostic& entry) { return entry.reason.code == reason.code; });
}

void Diagnostics::append(const Diagnostics& later, uint64_t lines_before) {
  for (const Diagnostic& entry : later.entries_) {
    if (Diagnostic* known = find(entry.reason)) {
      known->count += entry.count;
      continue;
    }
    Diagnostic& added = entries_.emplace_back(entry);
    if (added.file.empty()) added.file = file_;
    if (added.first_place.kind == Place::Kind::line) added.first_place.position += lines_before;
  }
}

std::string excerpt(std::string_view text) {
  constexpr int kMostCharacters = 48;
  text = trim(text);
  std::string_view rest = text;
  for (int i = 0; i < kMostCharacters && !rest.empty(); ++i) take_character(rest);
  return fmt::format("\"{}{}\"", text.substr(0, text.size() - rest.size()),
                     rest.empty() ? "" : "…");
}

}  // namespace flamekit
