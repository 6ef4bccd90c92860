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

std::string Diagnostic::finding() const {
  std::string text = file.empty() ? "" : describe_place(file, first_place) + ": ";
  text += reason.what;
  if (!first_detail.empty()) text += ": " + first_detail;
  if (count > 1) {
    text +=
        fmt::format(" ({} in all)", group_digits(Weight::from_double(static_cast<double>(count))));
  }
  return text;
}

std::string Diagnostic::message() const {
  return reason.cure.empty() ? finding() : fmt::format("{}; {}", finding(), reason.cure);
}

Diagnostic* Diagnostics::find(const Reason& reason) {
  for (Diagnostic& entry : entries_) {
    if (entry.reason.code == reason.code && !entry.is_measured) return &entry;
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

void Diagnostics::add_extent(const Reason& reason, Extent extent) {
  extent.attribute_to(file_);
  for (Measured& known : measured_) {
    if (known.reason.code == reason.code && known.extent.try_add(extent)) return;
  }
  measured_.push_back({reason, std::move(extent)});
}

void Diagnostics::word_extents() {
  std::erase_if(entries_, [](const Diagnostic& entry) { return entry.is_measured; });
  for (const auto& [reason, extent] : measured_) {
    if (reason.severity == Severity::note && !extent.is_notable()) continue;
    entries_.push_back({.reason = reason,
                        .file = extent.sole_input(),
                        .first_detail = extent.describe(),
                        .count = 1,
                        .is_measured = true});
  }
}

void Diagnostics::report_extent(const Reason& reason, Extent extent) {
  if (extent.is_empty()) return;
  add_extent(reason, std::move(extent));
  word_extents();
}

void Diagnostics::weigh_against(const Profile& merged) {
  if (measured_.empty()) return;
  const Extent none(merged);
  for (Measured& each : measured_) each.extent.weigh_against(none);
  word_extents();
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
  entry.is_from_earlier_run = true;
  entry.is_measured = false;
  std::erase_if(entries_, [&](const Diagnostic& earlier) {
    return earlier.reason.code == reason.code && earlier.file == entry.file;
  });
  entries_.push_back(std::move(entry));
}

void Diagnostics::restate(Diagnostic entry) {
  entry.file = file_;
  entry.is_from_earlier_run = entry.is_measured = false;
  entries_.push_back(std::move(entry));
}

bool Diagnostics::has(const Reason& reason) const {
  const auto is_of_reason = [&](const auto& each) { return each.reason.code == reason.code; };
  return std::ranges::any_of(entries_, is_of_reason) ||
         std::ranges::any_of(measured_, is_of_reason);
}

void Diagnostics::remove(const Reason& reason) {
  const auto is_of_reason = [&](const auto& each) { return each.reason.code == reason.code; };
  std::erase_if(entries_, is_of_reason);
  std::erase_if(measured_, is_of_reason);
}

void Diagnostics::append(const Diagnostics& later, uint64_t lines_before) {
  for (const Diagnostic& entry : later.entries_) {
    if (entry.is_measured) continue;
    if (Diagnostic* known = find(entry.reason)) {
      known->count += entry.count;
      continue;
    }
    Diagnostic& added = entries_.emplace_back(entry);
    if (added.file.empty()) added.file = file_;
    if (added.first_place.kind == Place::Kind::line) added.first_place.position += lines_before;
  }
  for (const auto& [reason, extent] : later.measured_) add_extent(reason, extent);
  if (!later.measured_.empty()) word_extents();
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
