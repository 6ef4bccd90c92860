#include "preload/linux/watch.h"

#include <sys/prctl.h>

#include <cerrno>
#include <cstring>

#include "preload/linux/next_allocator.h"

namespace flamekit::preload {

constinit thread_local WatchedThread this_thread{};
constinit WatchedProcess this_process{};

namespace {

// A program may change its environment, and its children must still find flamekit after a fork.
constinit Settings settings{};

// Not by `getenv`, which a shell replaces.
bool read_settings() {
  constexpr size_t kNameLength = sizeof kSettingsVariable - 1;
  for (char** entry = environ; settings.mode == 0 && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, kSettingsVariable, kNameLength) != 0 ||
        std::strlen(*entry) != kNameLength + 1 + sizeof settings) {
      continue;
    }
    if (syscall(SYS_madvise, &this_process, sizeof this_process, MADV_WIPEONFORK) != 0) break;
    std::memcpy(&settings, *entry + kNameLength + 1, sizeof settings);
  }
  return settings.mode != 0;
}

// The calling thread's turn at the process's link. It leaves `errno` as it was.
class Turn {
 public:
  Turn() {
    if (is_nested_) return;
    this_thread.is_telling = true;
    pthread_mutex_lock(&this_process.lock);
    if (this_process.start == 0) start_process();
    is_open_ = settings.mode != 0 && this_process.link.open(settings);
    if (!is_open_) this_process.tells_all.store(false, std::memory_order_relaxed);
    if (this_thread.process_start != this_process.start) start_thread();
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;
  ~Turn() {
    if (is_nested_) return;
    pthread_mutex_unlock(&this_process.lock);
    this_thread.is_telling = false;
    errno = error_;
  }

  bool is_open() const { return is_open_; }
  bool is_in_vain() const { return !is_open_ && !is_nested_; }

 private:
  static void start_process() {
    this_process.start = now();
    this_process.tells_all.store(read_settings() && settings.mode == Settings::kExact,
                                 std::memory_order_relaxed);
  }

  static void start_thread() {
    const long id = syscall(SYS_gettid);
    this_thread.process_start = this_process.start;
    this_thread.id = id == syscall(SYS_getpid) ? kMainThread : static_cast<int32_t>(id);
    this_thread.named_at = 0;
    this_thread.sampler.seed(static_cast<uint64_t>(now() ^ id << 40));
  }

  // Before libc has set the environment, only the loader allocates.
  bool is_nested_ = this_thread.is_telling || (settings.mode == 0 && environ == nullptr);
  bool is_open_ = false;
  int error_ = errno;
};

// Reading the clock would be a third of the cost of a program that does nothing but allocate. Once
// flamekit merges its objects anyway, it is read only after each of the kernel's ticks, and now and
// then in between. Times rise in any case, so that they order the messages.
int64_t next_time() {
  constexpr uint64_t kPreciseTimes = 200'000;
  constexpr uint64_t kTimesPerReading = 64;
  WatchedProcess& process = this_process;
  const bool is_many = ++process.times > kPreciseTimes && settings.mode == Settings::kExact;
  const bool is_close = is_many && process.times % kTimesPerReading != 0 &&
                        now(CLOCK_MONOTONIC_COARSE) <= process.time;
  return process.time = std::max(process.time + 1, is_close ? 0 : now());
}

void tell(const Message& message) {
  if (this_process.link.reserve() != nullptr) this_process.link.send(message);
}

void tell_name(int64_t time) {
  constexpr int64_t kFreshName = 10'000'000;
  if (time - this_thread.named_at < kFreshName) return;
  char name[sizeof this_thread.name] = {};
  syscall(SYS_prctl, PR_GET_NAME, name);
  const bool is_news =
      this_thread.named_at == 0 || std::memcmp(name, this_thread.name, sizeof name) != 0;
  this_thread.named_at = time;
  if (char* room = is_news ? this_process.link.reserve() : nullptr) {
    std::memcpy(this_thread.name, name, sizeof name);
    std::memcpy(room, name, sizeof name);
    this_process.link.send(
        {.length = sizeof name, .thread = this_thread.id, .time = time, .event = Event::name});
  }
}

void tell_code() {
  if (this_process.has_listed_code.load(std::memory_order_relaxed)) return;
  this_process.has_listed_code.store(true, std::memory_order_relaxed);
  this_process.link.send_code(reinterpret_cast<uintptr_t>(found_allocator.malloc));
}

void tell_with_stack(Message message, const StackTop& top) {
  Link& link = this_process.link;
  tell_code();
  message.thread = this_thread.id;
  message.time = message.event == Event::map ? now() : next_time();
  tell_name(message.time);
  if (char* room = link.reserve()) {
    this_thread.stack.write(link.steps(), top, message, room);
    link.send(message);
  }
}

bool forget(const void* object) {
  return settings.mode == Settings::kExact || this_process.objects.remove(address_of(object));
}

}  // namespace

void start_watching() {
  // Or all the children of a process would take their first sample at the same byte.
  pthread_atfork(nullptr, nullptr, [] { this_thread.sampler = {}; });
  const Turn turn;
  if (!turn.is_open()) return;
  tell_code();
  tell_name(now());
}

[[gnu::noinline]] void tell_allocation(const void* object, uint64_t size) {
  ByteSampler& sampler = this_thread.sampler;
  const Turn turn;
  if (turn.is_in_vain()) sampler.pick_none();
  if (!turn.is_open()) return;
  Message message{.address = address_of(object), .size = size, .event = Event::allocate};
  if (settings.mode == Settings::kExact) return tell_with_stack(message, top_of_caller());

  if (sampler.interval() == 0) {
    sampler.draw(interval_after(this_process.samples));
    if (sampler.passes(size)) return;
  }
  message.interval = sampler.interval();
  sampler.draw(interval_after(++this_process.samples));
  if (this_process.objects.add(message.address)) tell_with_stack(message, top_of_caller());
}

void tell_release(const void* object) {
  const Turn turn;
  if (turn.is_open() && forget(object))
    tell({.time = next_time(), .address = address_of(object), .event = Event::release});
}

int64_t begin_moving(const void* object) {
  const Turn turn;
  return turn.is_open() && forget(object) ? next_time() : 0;
}

void end_moving(const void* object, int64_t began, bool is_released) {
  const Turn turn;
  if (!turn.is_open()) return;
  if (is_released) {
    tell({.time = began, .address = address_of(object), .event = Event::release});
  } else if (settings.mode != Settings::kExact) {
    this_process.objects.add(address_of(object));
  }
}

[[gnu::noinline]] void tell_mapping(Event event, const void* start, uint64_t size, int64_t began) {
  const Turn turn;
  if (!turn.is_open()) return;
  const Message message{.thread = this_thread.id,
                        .time = began,
                        .address = address_of(start),
                        .size = size,
                        .event = event};
  event == Event::map ? tell_with_stack(message, top_of_caller()) : tell(message);
}

}  // namespace flamekit::preload
