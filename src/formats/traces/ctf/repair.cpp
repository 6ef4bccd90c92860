#include "formats/traces/ctf/repair.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "formats/traces/ctf/trace_reader.h"
#include "io/file.h"
#include "io/isolation.h"
#include "io/output.h"

namespace flamekit::ctf {
namespace {

namespace fs = std::filesystem;

constexpr Reason kBadMetadata{Severity::skipped, "ctf-bad-metadata",
                              "skipped a trace whose metadata libbabeltrace2 cannot read",
                              "`babeltrace2 FOLDER` tells more"};
constexpr Reason kBadStream{Severity::skipped, "ctf-bad-stream",
                            "skipped a packet that is cut off or damaged",
                            "copy the trace again, and keep other files out of its folder"};

constexpr size_t kCopiedBytes = size_t{256} * 1024;

// Only the metadata tells a packet's size, but each starts with the stream's first bytes.
std::vector<uint64_t> find_later_packets(const Path& stream) {
  const std::string magic = first_bytes(stream, sizeof kStreamMagic);
  std::vector<uint64_t> starts;
  if (!starts_like_stream(magic)) return starts;
  File file = File::open_for_reading(stream);
  std::string block(kCopiedBytes, '\0');
  std::string window;
  uint64_t offset = 0;
  while (const size_t count = file.read(block)) {
    window.append(block, 0, count);
    for (size_t at = window.find(magic); at != kNotFound; at = window.find(magic, at + 1)) {
      if (offset + at > 0) starts.push_back(offset + at);
    }
    const size_t done = window.size() - std::min(window.size(), magic.size() - 1);
    window.erase(0, done);
    offset += done;
  }
  return starts;
}

struct Stretch {
  uint64_t start;
  uint64_t end;
};

void copy_stretches(const Path& from, const Path& to, std::span<const Stretch> stretches) {
  fs::remove(to);  // it may be a link, and an Output would write through that
  File file = File::open_for_reading(from);
  Output output = Output::open(to);
  std::string block(kCopiedBytes, '\0');
  uint64_t at = 0;
  const auto read_up_to = [&](uint64_t end) -> std::string_view {
    const size_t count =
        file.read(std::span(block).first(std::min<uint64_t>(end - at, block.size())));
    at = count == 0 ? end : at + count;
    return {block.data(), count};
  };
  for (const Stretch& stretch : stretches) {
    while (at < stretch.start) read_up_to(stretch.start);
    while (at < stretch.end) output.write(read_up_to(stretch.end));
  }
  output.finish();
}

Health health_of(const Path& folder) {
  const std::optional<std::string> answer =
      run_isolated([&] { return std::string(1, static_cast<char>(check_health(folder))); });
  return answer ? static_cast<Health>(answer->front()) : Health::refused;
}

// Puts the packets of `stream` that the library can read at `copy`, and reports the others.
void take_good_packets(const Path& stream, const Path& copy, Diagnostics& diagnostics) {
  // Each costs a search. After this many, the rest of the stream is left out as one.
  constexpr size_t kMostBadPackets = 8;
  fs::create_symlink(fs::absolute(stream), copy);
  if (health_of(copy.parent_path()) == Health::whole) return;

  std::vector<uint64_t> ends = find_later_packets(stream);
  ends.push_back(file_size(stream));
  std::vector<Stretch> kept;
  const auto health_up_to = [&](uint64_t end) {
    kept.back().end = end;
    copy_stretches(stream, copy, kept);
    return health_of(copy.parent_path());
  };
  for (auto next = ends.begin(); next != ends.end(); ++next) {
    const uint64_t start = next == ends.begin() ? 0 : next[-1];
    kept.push_back({start, start});
    const auto first = next;
    next = std::partition_point(first, ends.end(),
                                [&](uint64_t end) { return health_up_to(end) == Health::whole; });
    if (next == ends.end()) {
      kept.back().end = ends.back();
      break;
    }
    // No packet follows a fault in the last one, so the events before the fault can stay.
    if (next + 1 == ends.end() && health_up_to(*next) == Health::faulty) break;
    kept.back().end = next == first ? start : next[-1];
    const bool gives_up = kept.size() == kMostBadPackets;
    diagnostics.report(kBadStream, {},
                       describe_place(stream.string(), Place::byte(kept.back().end)),
                       gives_up ? static_cast<uint64_t>(ends.end() - next) : 1);
    if (gives_up) break;
  }
  copy_stretches(stream, copy, kept);
}

// The library takes CTF 2 only as plain text.
void take_metadata(const Path& trace, const Path& copy) {
  const std::optional<std::string> text = unwrap_version_2(trace);
  if (!text) return fs::create_symlink(fs::absolute(trace / kMetadataFile), copy);
  Output output = Output::open(copy);
  output.write(*text);
  output.finish();
}

bool is_stream_file(const Path& file) {
  const std::string name = file.filename();
  return name != kMetadataFile && !name.starts_with('.') && is_regular_file(file);
}

}  // namespace

bool repair_trace(const Path& trace, const Path& stand_in, Diagnostics& diagnostics) try {
  // Each stream is tried alone with the metadata.
  const Path trial = stand_in / ".trial";
  fs::create_directories(trial);
  for (const Path& folder : {stand_in, trial}) take_metadata(trace, folder / kMetadataFile);
  if (health_of(trial) == Health::refused) {
    diagnostics.report(kBadMetadata, {}, (trace / kMetadataFile).string());
    return false;
  }
  size_t streams = 0;
  for (const Path& stream : list_folder(trace)) {
    if (!is_stream_file(stream)) continue;
    const Path copy = trial / std::to_string(streams++);
    take_good_packets(stream, copy, diagnostics);
    fs::rename(copy, stand_in / stream.filename());
  }
  return true;
} catch (const fs::filesystem_error& error) {
  throw Error(fmt::format("{}: the trace is damaged, and no copy of its good part can be made: {}",
                          trace.string(), error.code().message()));
}

}  // namespace flamekit::ctf
