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
                            "a stream is cut off or damaged, and was read up to that packet",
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

void copy_start(const Path& from, const Path& to, uint64_t size) {
  fs::remove(to);  // it may be a link, and an Output would write through that
  File file = File::open_for_reading(from);
  Output output = Output::open(to);
  std::string block(kCopiedBytes, '\0');
  while (size > 0) {
    const size_t count = file.read(std::span(block).first(std::min<uint64_t>(size, block.size())));
    if (count == 0) break;
    output.write({block.data(), count});
    size -= count;
  }
  output.finish();
}

bool is_accepted(const Path& folder) {
  return run_isolated([&]() -> std::string { return can_decode(folder) ? "yes" : "no"; }) == "yes";
}

// Puts as much of `stream` at `copy` as the library accepts. Returns its size if that is not all.
std::optional<uint64_t> take_good_part(const Path& stream, const Path& copy) {
  fs::create_symlink(fs::absolute(stream), copy);
  if (is_accepted(copy.parent_path())) return std::nullopt;
  const std::vector<uint64_t> ends = find_later_packets(stream);
  const auto first_bad = std::ranges::partition_point(ends, [&](uint64_t end) {
    copy_start(stream, copy, end);
    return is_accepted(copy.parent_path());
  });
  const uint64_t size = first_bad == ends.begin() ? 0 : first_bad[-1];
  copy_start(stream, copy, size);
  return size;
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
  for (const Path& folder : {stand_in, trial}) {
    fs::create_symlink(fs::absolute(trace / kMetadataFile), folder / kMetadataFile);
  }
  if (!is_accepted(trial)) {
    const bool is_version_2 = first_bytes(trace / kMetadataFile, 1) == "\x1e";
    diagnostics.report(kBadMetadata, {},
                       (trace / kMetadataFile).string() +
                           (is_version_2 ? " is CTF 2, and flamekit reads CTF 1.8" : ""));
    return false;
  }
  size_t streams = 0;
  for (const Path& stream : list_folder(trace)) {
    if (!is_stream_file(stream)) continue;
    const Path copy = trial / std::to_string(streams++);
    if (const auto size = take_good_part(stream, copy)) {
      diagnostics.report(kBadStream, {}, describe_place(stream.string(), Place::byte(*size)));
    }
    fs::rename(copy, stand_in / stream.filename());
  }
  return true;
} catch (const fs::filesystem_error& error) {
  throw Error(fmt::format("{}: the trace is damaged, and no copy of its good part can be made: {}",
                          trace.string(), error.code().message()));
}

}  // namespace flamekit::ctf
