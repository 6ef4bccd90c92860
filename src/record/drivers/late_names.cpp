#include "record/drivers/late_names.h"

#include <fmt/format.h>

#include "base/module_kind.h"
#include "base/text.h"
#include "io/named_file.h"
#include "record/process_maps.h"

namespace flamekit {

LateNames::LateNames(std::optional<pid_t> pid) : pid_(pid), maps_(machine_, options_, locations_) {
  machine_.find_home = [](int32_t process) {
    return sampling::ProcessHome{fmt::format("/proc/{}/root", process), process};
  };
}

void LateNames::begin_round() {
  is_fresh_ = false;
  if (pid_ && std::chrono::steady_clock::now() >= next_reading_) read_mappings();
}

void LateNames::read_mappings() {
  is_fresh_ = true;
  next_reading_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(25);
  std::string listing = read_named_file(fmt::format("/proc/{}/maps", *pid_));
  if (listing == listing_) return;
  listing_ = std::move(listing);
  for (const sampling::MapRecord& map : code_mappings(*pid_, listing_)) {
    // A JIT's map is still growing, and is left to bpftrace.
    if (!is_anonymous_memory(map.path)) maps_.map(memory_, map);
  }
}

std::string LateNames::completed(std::string_view line) {
  std::string_view fields = line;
  const auto address = pid_ && line.ends_with(" ([unknown])")
                           ? parse_integer<uint64_t>(take_word(fields), 16)
                           : std::nullopt;
  if (!address) return std::string(line);
  if (!is_fresh_ && !locations_.is_mapped(maps_.locate(memory_, *address))) read_mappings();
  const FrameId location = maps_.locate(memory_, *address);
  if (!locations_.is_mapped(location)) return std::string(line);

  sampling::Image& image = locations_.image_of(location);
  const SourceFrames frames = image.frames_at(locations_[location].place, /*with_lines=*/false);
  const std::string symbol =
      frames.empty() ? fmt::format("{:#x}", *address) : std::string(frames.front().symbol);
  return fmt::format("\t{:x} {} ({})", *address, symbol, image.path());
}

}  // namespace flamekit
