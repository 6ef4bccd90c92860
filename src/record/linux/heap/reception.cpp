#include "record/linux/heap/reception.h"

#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <algorithm>
#include <cstring>
#include <random>

namespace flamekit::heap {
namespace {

void fill_with_random_letters(std::span<char> text) {
  std::random_device device;
  std::uniform_int_distribution<int> letter('a', 'z');
  for (char& each : text) each = static_cast<char>(letter(device));
}

template <class Value>
std::optional<Value> attachment(msghdr& message, int type) {
  for (cmsghdr* part = CMSG_FIRSTHDR(&message); part != nullptr;
       part = CMSG_NXTHDR(&message, part)) {
    if (part->cmsg_type != type || part->cmsg_len < CMSG_LEN(sizeof(Value))) continue;
    Value value{};
    std::memcpy(&value, CMSG_DATA(part), sizeof value);
    return value;
  }
  return std::nullopt;
}

}  // namespace

void Unmap::operator()(preload::Channel* channel) const { munmap(channel, sizeof *channel); }

Reception::Reception(bool is_exact)
    : socket_(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0),
              "the socket for --heap") {
  constexpr std::string_view kOwner = "flamekit-";
  settings_.mode = is_exact ? preload::Settings::kExact : preload::Settings::kSampled;
  fill_with_random_letters(settings_.secret);
  fill_with_random_letters(settings_.socket);
  std::ranges::copy(kOwner, settings_.socket);

  // A name that starts with a zero is no file. So nothing is left behind, and a process still finds
  // it after it has changed its user or its root.
  sockaddr_un address{.sun_family = AF_UNIX};
  std::ranges::copy(settings_.socket, address.sun_path + 1);
  const int tells_sender = 1;
  if (setsockopt(socket_.descriptor(), SOL_SOCKET, SO_PASSCRED, &tells_sender,
                 sizeof tells_sender) != 0 ||
      bind(socket_.descriptor(), reinterpret_cast<const sockaddr*>(&address),
           offsetof(sockaddr_un, sun_path) + 1 + sizeof settings_.socket) != 0) {
    throw_system_error(socket_.name(), "open");
  }
}

std::optional<Arrival> Reception::take() {
  while (true) {
    char secret[sizeof settings_.secret] = {};
    iovec text{secret, sizeof secret};
    alignas(cmsghdr) char attached[CMSG_SPACE(sizeof(ucred)) + CMSG_LEN(sizeof(int))];
    msghdr message{.msg_iov = &text,
                   .msg_iovlen = 1,
                   .msg_control = attached,
                   .msg_controllen = sizeof attached};
    if (recvmsg(socket_.descriptor(), &message, MSG_CMSG_CLOEXEC) < 0) return std::nullopt;
    const File memory(attachment<int>(message, SCM_RIGHTS).value_or(-1), "a process's channel");
    const std::optional<ucred> sender = attachment<ucred>(message, SCM_CREDENTIALS);
    if (!sender || !std::ranges::equal(secret, settings_.secret)) continue;
    void* channel = memory.size() != sizeof(preload::Channel)
                        ? MAP_FAILED  // NOLINT(performance-no-int-to-ptr)
                        : mmap(nullptr, sizeof(preload::Channel), PROT_READ | PROT_WRITE,
                               MAP_SHARED, memory.descriptor(), 0);
    if (channel == MAP_FAILED) channel = nullptr;  // NOLINT(performance-no-int-to-ptr)
    return Arrival{sender->pid, {static_cast<preload::Channel*>(channel), Unmap()}};
  }
}

}  // namespace flamekit::heap
