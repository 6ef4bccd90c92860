#include "record/trials/runner.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "base/error.h"
#include "io/process.h"
#include "io/system.h"
#include "record/stopwatch.h"

namespace flamekit::trials {
namespace {

pid_t fork_to(const std::function<void()>& work) {
  const pid_t child = fork();
  if (child < 0) throw_system_error("a helper process", "start");
  if (child > 0) return child;
  work_and_exit([&] {
    end_with_parent();
    work();
  });
}

void redirect_streams(bool shows_output, const File& errors) {
  const File nothing(open("/dev/null", O_RDWR | O_CLOEXEC), "/dev/null");
  dup2(nothing.descriptor(), STDIN_FILENO);
  // Our own standard output is for the answer.
  dup2(shows_output ? STDERR_FILENO : nothing.descriptor(), STDOUT_FILENO);
  if (!shows_output) dup2(errors.descriptor(), STDERR_FILENO);
}

void serve_orders(const Contender& contender, Channel& channel, File& errors) {
  Stopwatch::hear_signals();  // it is for the experiment to say when it is over
  (void)std::signal(SIGCHLD, SIG_DFL);
  redirect_streams(contender.shows_output, errors);
  while (const std::optional<Message> order = channel.receive()) {
    if (ftruncate(errors.descriptor(), 0) == 0) errors.rewind();
    if (await_status(fork_to([&] { run_trial(contender, *order, channel); })) != 0) return;
  }
}

}  // namespace

Runner::Runner(const Contender& contender) : errors_(File::temporary("a command's messages")) {
  std::pair<Channel, Channel> ends = Channel::open();
  server_ = fork_to([&] {
    ends.first.close();
    serve_orders(contender, ends.second, errors_);
  });
  channel_ = std::move(ends.first);
}

Runner::~Runner() {
  stop();
  channel_.close();
  await_status(server_);
}

void Runner::set_up(Message::Kind order, std::span<const unsigned> cores) {
  result_ = {};
  is_done_ = false;
  channel_.send(Message::of(order, cores));
  while (!trial_ && !is_done_) take_message();
}

void Runner::start() {
  if (trial_) channel_.send({Message::Kind::start});
}

bool Runner::is_done_within(std::chrono::milliseconds time) {
  if (!is_done_ && channel_.has_news_within(time)) take_message();
  return is_done_;
}

void Runner::take_message() {
  std::optional<Message> message = channel_.receive();
  if (message && message->kind == Message::Kind::ready) {
    trial_ = message->values<pid_t>().front();
    return;
  }
  if (message && message->kind == Message::Kind::measure) {
    result_.measure = message->values<Measure>().front();
    return;
  }
  trial_.reset();
  is_done_ = true;
  if (!message) throw Error("the process that records the command was killed");
  if (message->kind == Message::Kind::usage_error) throw UsageError(message->body);
  if (message->kind == Message::Kind::error) throw Error(message->body);
  result_.profile = std::move(message->body);
}

void Runner::stop() const {
  if (trial_) kill(*trial_, SIGTERM);
}

std::string Runner::last_words() const {
  constexpr uint64_t kMostBytes = 4096;
  const uint64_t size = errors_.size().value_or(0);
  return errors_.read_at(size - std::min(size, kMostBytes), kMostBytes);
}

}  // namespace flamekit::trials
