#include "preload/linux/link.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <utility>

#include "preload/linux/system_calls.h"

namespace flamekit::preload {
namespace {

class Descriptor {
 public:
  explicit Descriptor(long number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) syscall(SYS_close, number_);
  }

  long number() const { return number_; }

 private:
  long number_;
};

long new_socket() { return syscall(SYS_socket, AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0); }

bool connect_to_flamekit(const Descriptor& socket, const Settings& settings) {
  sockaddr_un address{.sun_family = AF_UNIX};
  std::memcpy(address.sun_path + 1, settings.socket, sizeof settings.socket);
  return syscall(SYS_connect, socket.number(), &address,
                 offsetof(sockaddr_un, sun_path) + 1 + sizeof settings.socket) == 0;
}

// A process that is out of descriptors, or in another network namespace by now, cannot tell.
bool has_flamekit_gone(const Settings& settings) {
  const Descriptor socket(new_socket());
  return !connect_to_flamekit(socket, settings) && errno == ECONNREFUSED;
}

// Without memory, it tells flamekit that this process cannot be recorded.
bool greet(const Descriptor& socket, const Descriptor* memory, Settings settings) {
  iovec secret{settings.secret, sizeof settings.secret};
  msghdr greeting{.msg_iov = &secret, .msg_iovlen = 1};
  alignas(cmsghdr) char rights[CMSG_SPACE(sizeof(int))] = {};
  if (memory != nullptr) {
    const auto file = static_cast<int>(memory->number());
    greeting.msg_control = rights;
    greeting.msg_controllen = sizeof rights;
    cmsghdr* header = CMSG_FIRSTHDR(&greeting);
    *header = {
        .cmsg_len = CMSG_LEN(sizeof file), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), &file, sizeof file);
  }
  while (syscall(SYS_sendmsg, socket.number(), &greeting, MSG_NOSIGNAL) < 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

Channel* map_channel(const Descriptor& memory) {
  // Passing this limit would kill the program.
  rlimit file_size{};
  if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || file_size.rlim_cur < sizeof(Channel) ||
      syscall(SYS_ftruncate, memory.number(), sizeof(Channel)) != 0) {
    return nullptr;
  }
  auto* channel = static_cast<Channel*>(map_pages(sizeof(Channel), memory.number()));
  if (channel == nullptr) return nullptr;
  syscall(SYS_madvise, channel, sizeof(Channel), MADV_DONTFORK);
  channel->start_time = now();
  return channel;
}

Channel* open_channel(const Settings& settings) {
  const Descriptor socket(new_socket());
  if (!connect_to_flamekit(socket, settings)) return nullptr;
  const Descriptor memory(syscall(SYS_memfd_create, "flamekit", MFD_CLOEXEC));
  Channel* channel = map_channel(memory);
  return greet(socket, channel != nullptr ? &memory : nullptr, settings) ? channel : nullptr;
}

}  // namespace

bool Link::open(const Settings& settings) {
  if (settings_ == nullptr) {
    settings_ = &settings;
    channel_for_exit_ = channel_ = open_channel(settings);
  }
  return channel_ != nullptr;
}

void Link::tell_exit() const {
  if (Channel* channel = channel_for_exit_) channel->exit_time = now();
}

char* Link::reserve() {
  const bool has_room = written_ + Channel::kMostMessageBytes <= room_ends_ || await_room();
  return has_room ? channel_->at(written_) + sizeof(Message) : nullptr;
}

bool Link::await_room() {
  constexpr timespec kNap{.tv_nsec = 200'000};
  constexpr unsigned kNapsBetweenChecks = 256;
  for (unsigned naps = 1; channel_ != nullptr; ++naps) {
    room_ends_ = channel_->read.load(std::memory_order_acquire) + Channel::kRingBytes;
    if (written_ + Channel::kMostMessageBytes <= room_ends_) return true;
    syscall(SYS_clock_nanosleep, CLOCK_MONOTONIC, 0, &kNap, nullptr);
    if (naps % kNapsBetweenChecks == 0 && has_flamekit_gone(*settings_)) channel_ = nullptr;
  }
  return false;
}

void Link::send(const Message& message) {
  std::memcpy(channel_->at(written_), &message, sizeof message);
  // flamekit's core was the last to read these, and the lock would wait for each to come back.
  constexpr uint64_t kLine = 64;
  constexpr uint64_t kAhead = 32 * kLine;
  const uint64_t start = std::exchange(written_, Channel::after(written_, message.length));
  for (uint64_t position = start; position < std::min(written_, start + kAhead); position += kLine)
    __builtin_prefetch(channel_->at(position + kAhead), /*for writing*/ 1);
  channel_->written.store(written_, std::memory_order_release);
}

void Link::send_code(uint64_t allocator) {
  // /proc/self has no mappings once the main thread has left.
  const Descriptor maps(
      syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC));
  static uint64_t last_lister = 0;
  if (maps.number() >= 0) last_lister = static_cast<uint64_t>(syscall(SYS_getpid));
  ++listings_;
  while (char* piece = reserve()) {
    const long length = syscall(SYS_read, maps.number(), piece, Channel::kMostLength);
    send({.length = length > 0 ? static_cast<uint32_t>(length) : 0,
          .time = now(),
          .address = last_lister,
          .size = allocator,
          .event = Event::code});
    if (length <= 0) return;
  }
}

}  // namespace flamekit::preload
