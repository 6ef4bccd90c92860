#include "record/drivers/late_names.h"

#include <fmt/format.h>

#include "base/text.h"
#include "io/named_file.h"

namespace flamekit {
namespace {

constexpr std::string_view kLocationMark = "location ";

}  // namespace

LateNames::LateNames(pid_t pid) : pid_(pid), maps_(machine_, options_, locations_) {
  machine_.find_home = make_home_finder();
}

void LateNames::begin_round() {
  is_fresh_ = false;
  if (std::chrono::steady_clock::now() >= next_reading_) read_mappings();
}

void LateNames::read_mappings() {
  is_fresh_ = true;
  next_reading_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(25);
  const std::string news = code_.update(read_named_file(fmt::format("/proc/{}/maps", pid_))).added;
  for (const sampling::MapRecord& map : code_mappings(pid_, news)) maps_.map(memory_, map);
  maps_.refresh_jit_dumps();
}

// Such a frame reads `7f12ab 0x7f12ab ([unknown])`.
std::string LateNames::located(std::string_view line) {
  std::string_view fields = line;
  const std::optional<uint64_t> address = line.ends_with(" ([unknown])")
                                              ? parse_integer<uint64_t>(take_word(fields), 16)
                                              : std::nullopt;
  if (!address) return std::string(line);
  if (!is_fresh_ && !locations_.is_mapped(maps_.locate(memory_, *address))) read_mappings();
  const FrameId location = maps_.locate(memory_, *address);
  if (!locations_.is_mapped(location)) return std::string(line);
  return fmt::format("{}{}", kLocationMark, index_of(location));
}

std::string LateNames::named(std::string_view located_line) {
  std::string_view number = located_line;
  const size_t index = take_prefix(number, kLocationMark)
                           ? parse_integer<size_t>(number).value_or(SIZE_MAX)
                           : SIZE_MAX;
  return index < locations_.size() ? name_of(id_at<FrameId>(index)) : std::string(located_line);
}

const std::string& LateNames::name_of(FrameId location) {
  auto [entry, is_new] = names_.try_emplace(location);
  if (!is_new) return entry->second;
  const SourceFrames frames =
      locations_.image_of(location).frames_at(locations_[location].place, /*with_lines=*/false);
  const FrameInfo place = locations_.describe(location);
  const std::string symbol =
      frames.empty() ? fmt::format("{:#x}", place.address) : std::string(frames.front().symbol);
  return entry.value() = fmt::format("\t{:x} {} ({})", place.address, symbol, place.module);
}

}  // namespace flamekit
