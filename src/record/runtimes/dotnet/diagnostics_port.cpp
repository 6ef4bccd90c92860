#include "record/runtimes/dotnet/diagnostics_port.h"

#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/bytes.h"
#include "io/process.h"
#include "record/linux/thread_probe.h"

namespace flamekit::runtimes::dotnet {
namespace {

using namespace std::string_view_literals;

// A header is this, the message's size, a set of commands, one of them, and two spare bytes.
constexpr std::string_view kMagic = "DOTNET_IPC_V1\0"sv;
constexpr size_t kHeaderBytes = 20;
constexpr uint8_t kProcessCommands = 4;
constexpr uint8_t kEnablePerfMap = 5;
constexpr uint8_t kDisablePerfMap = 6;
constexpr std::string_view kAnswerOk = "\xff\x00"sv;

// It tells apart processes that had one pid.
uint64_t start_time_of(pid_t pid) {
  return ThreadProbe({pid, pid}).status().value_or(ThreadStatus()).start_ticks;
}

std::optional<File> connect_to(const std::string& path) {
  sockaddr_un address{};
  address.sun_family = AF_UNIX;
  if (path.size() >= sizeof address.sun_path) return std::nullopt;
  path.copy(address.sun_path, path.size());
  // A stopped process accepts nothing, and that must not stop us.
  File connection(socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0), path);
  if (connect(connection.descriptor(), reinterpret_cast<sockaddr*>(&address), sizeof address) < 0) {
    return std::nullopt;
  }
  return connection;
}

}  // namespace

std::optional<bool> Exchange::wait(std::chrono::milliseconds time) const {
  if (connection_.descriptor() < 0) return false;
  if (!is_readable_within(connection_, time)) return std::nullopt;
  // The runtime sends an answer in one piece.
  std::string answer(kHeaderBytes, '\0');
  recv(connection_.descriptor(), answer.data(), answer.size(), MSG_PEEK);
  return answer.starts_with(kMagic) && answer.substr(kMagic.size() + 2).starts_with(kAnswerOk);
}

DiagnosticsPort::DiagnosticsPort(pid_t pid, const sampling::ProcessHome& home,
                                 const Invocation& invocation)
    : identity_(fmt::format("{}-{}", home.pid, start_time_of(pid))) {
  const std::string_view own_folder = invocation.environment.get("TMPDIR").value_or("");
  folder_ = home.root + std::string(own_folder.empty() ? kDefaultFolder : own_folder);
}

Exchange DiagnosticsPort::start_writing(Files files) const {
  std::string payload;
  append_little_endian(payload, static_cast<uint32_t>(files));
  return send_command(kEnablePerfMap, payload);
}

Exchange DiagnosticsPort::stop_writing() const { return send_command(kDisablePerfMap, ""); }

void DiagnosticsPort::remove_files() const {
  unlink(path_of("dotnet-diagnostic", "socket").c_str());
  for (const std::string_view end : {"in", "out"}) unlink(path_of("clr-debug-pipe", end).c_str());
}

Exchange DiagnosticsPort::send_command(uint8_t command, std::string_view payload) const {
  std::string message(kMagic);
  append_little_endian(message, static_cast<uint16_t>(kHeaderBytes + payload.size()));
  append_little_endian(message, kProcessCommands);
  append_little_endian(message, command);
  append_little_endian(message, uint16_t{0});
  message += payload;
  std::optional<File> connection = connect_to(path_of("dotnet-diagnostic", "socket"));
  if (!connection || send(connection->descriptor(), message.data(), message.size(), 0) < 0) {
    return {};
  }
  return Exchange(*std::move(connection));
}

std::string DiagnosticsPort::path_of(std::string_view prefix, std::string_view suffix) const {
  return fmt::format("{}/{}-{}-{}", folder_, prefix, identity_, suffix);
}

}  // namespace flamekit::runtimes::dotnet
