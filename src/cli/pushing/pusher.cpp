#include "cli/pushing/pusher.h"

#include <fmt/format.h>

#include <thread>

#include "base/error.h"
#include "cli/pushing/attempt.h"
#include "cli/pushing/patience.h"
#include "io/scratch_folder.h"
#include "record/stopwatch.h"
#include "render/captions.h"

namespace flamekit::cli {
namespace {

// The protocol's limit, before compression. A larger request must not be made.
constexpr size_t kMostRequestBytes = size_t{64} << 20;

class RequestSink final : public Sink {
 public:
  RequestSink(std::string server, std::function<void(std::string)> take)
      : server_(std::move(server)), take_(std::move(take)) {}

  void write(std::string_view bytes) override {
    if (body_.size() + bytes.size() > kMostRequestBytes) {
      throw Error(server_ +
                  ": cannot push: the profile is larger than the 64 MiB of one request; send it "
                  "in parts, with --time, --thread or record --every");
    }
    body_ += bytes;
  }

  void finish() override { take_(std::move(body_)); }

 private:
  std::string server_;
  std::function<void(std::string)> take_;
  std::string body_;
};

// Tries for as long as the timeout allows. Returns the last attempt.
Attempt export_with_retries(const Server& server, const std::string& path) {
  using namespace std::chrono_literals;
  Deadline deadline(server.timeout);
  const auto keeps_waiting = [&] {
    if (Stopwatch::was_interrupted()) deadline.hurry();
    return !deadline.has_passed();
  };
  for (Backoff backoff;;) {
    Attempt attempt = try_export(server, path, keeps_waiting);
    if (attempt.outcome != Attempt::Outcome::unavailable) return attempt;
    const auto next = SteadyClock::now() + backoff.next_pause(attempt.retry_after);
    // One that starts just before the deadline would only hide the cause behind a timeout.
    const auto is_worth_trying = [&] {
      return keeps_waiting() && !deadline.comes_before(next + 250ms);
    };
    while (is_worth_trying() && SteadyClock::now() < next) std::this_thread::sleep_for(10ms);
    if (is_worth_trying()) continue;
    if (attempt.retry_after > 0s) {
      attempt.cure = fmt::format(
          "it asks for a wait of {} s, so try again then, or raise "
          "OTEL_EXPORTER_OTLP_TIMEOUT",
          attempt.retry_after->count());
    }
    return attempt;
  }
}

}  // namespace

Pusher::Pusher(Pushing pushing, Source source, Console& console)
    : pushing_(std::move(pushing)), source_(source), console_(console) {
  if (source == Source::intervals) {
    courier_.emplace(pushing_.server, Spool(pushing_.spool, pushing_.server), console);
  }
}

Destination Pusher::open() {
  const Server& server = pushing_.server;
  return {output_format_named(server.takes_json ? "otlp-json" : "otlp"), pushing_.options,
          server.name, false,
          Output(std::make_unique<RequestSink>(server.name, std::bind_front(&Pusher::take, this)))};
}

void Pusher::take(std::string body) {
  if (pushing_.server.takes_gzip) body = gzipped(body);
  courier_ ? courier_->hand_over(body) : send_now(body);
}

void Pusher::send_now(std::string_view body) {
  const Server& server = pushing_.server;
  if (source_ == Source::recording) Stopwatch::hear_signals();
  const ScratchFolder folder(temporary_folder());
  const std::string path = folder.path() / "request";
  File file = create_private(path);
  file.write(body);
  file.close();

  const Attempt attempt = export_with_retries(server, path);
  if (attempt.outcome != Attempt::Outcome::taken) {
    throw Error(fmt::format("{}: cannot push: {}", server.name, attempt.message()));
  }
  if (attempt.cause.empty()) {
    return console_.note(fmt::format("pushed {} to {}", describe_bytes(body.size()), server.name));
  }
  const std::string message = fmt::format("{}: {}", server.name, attempt.message());
  if (pushing_.is_strict) throw Error(message);
  console_.warning(message);
}

}  // namespace flamekit::cli
