#include "record/keeping/glimpses.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "formats/own/flame/writer.h"
#include "io/process.h"
#include "io/system.h"

namespace flamekit {
namespace {

// Both ends are one program, so it goes as it lies in memory.
struct GlimpseHeader {
  uint64_t kind = 0;
  int64_t elapsed_milliseconds = 0;
  uint64_t samples = 0;
  uint64_t lost = 0;
  Nanoseconds time = 0;
  uint64_t content_bytes = 0;
};

}  // namespace

GlimpseSender::GlimpseSender(File pipe) : pipe_(std::move(pipe)) {
  enlarge_if_pipe(pipe_.descriptor());
  fcntl(pipe_.descriptor(), F_SETFL, O_NONBLOCK);
}

void GlimpseSender::send_progress(const RecordProgress& progress) {
  constexpr std::chrono::milliseconds kStep(100);
  const bool is_news = !progress_.samples || progress.elapsed / kStep != progress_.elapsed / kStep;
  progress_ = progress;
  if (is_news) send(Glimpse::Kind::progress, "");
}

void GlimpseSender::note_time_of_rows() {
  time_of_rows_ = std::chrono::steady_clock::now().time_since_epoch();
}

void GlimpseSender::send_rows(Glimpse::Kind kind, const Profile& rows,
                              const Diagnostics& diagnostics) {
  send(kind, rows.is_empty() ? "" : flame::to_bytes(rows, rows.default_metric, diagnostics));
}

// The recording is over, so now it may wait.
void GlimpseSender::send_saved_file(const SavedFile& file) {
  fcntl(pipe_.descriptor(), F_SETFL, 0);
  send(file.has_times ? Glimpse::Kind::saved_timeline : Glimpse::Kind::saved_file, file.path);
}

void GlimpseSender::send(Glimpse::Kind kind, std::string_view content) {
  const GlimpseHeader header{static_cast<uint64_t>(kind),   progress_.elapsed.count(),
                             progress_.samples.value_or(0), progress_.lost,
                             time_of_rows_.count(),         content.size()};
  unsent_.append(reinterpret_cast<const char*>(&header), sizeof header).append(content);
  const ssize_t sent = write(pipe_.descriptor(), unsent_.data(), unsent_.size());
  if (sent > 0) unsent_.erase(0, static_cast<size_t>(sent));
  if (sent < 0 && errno == EPIPE) unsent_.clear();
}

std::optional<Glimpse> GlimpseReceiver::take() {
  std::array<char, 65536> block{};
  GlimpseHeader header;
  const auto is_whole = [&] {
    if (received_.size() < sizeof header) return false;
    std::memcpy(&header, received_.data(), sizeof header);
    return received_.size() - sizeof header >= header.content_bytes;
  };
  while (!is_whole()) {
    const size_t size = is_readable_within(pipe_, {}) ? pipe_.read(block) : 0;
    if (size == 0) return std::nullopt;
    received_.append(block.data(), size);
  }
  Glimpse glimpse{
      static_cast<Glimpse::Kind>(header.kind),
      {std::chrono::milliseconds(header.elapsed_milliseconds), header.samples, header.lost},
      header.time,
      received_.substr(sizeof header, header.content_bytes)};
  received_.erase(0, sizeof header + header.content_bytes);
  return glimpse;
}

}  // namespace flamekit
