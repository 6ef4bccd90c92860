// Allocates in known ways. The first argument names the scene.
#include <alloca.h>
#include <dlfcn.h>
#include <malloc.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string_view>
#include <thread>
#include <utility>
#include <vector>

// NOLINTBEGIN(bugprone-suspicious-realloc-usage, concurrency-mt-unsafe)
void* volatile kept;
char** arguments;

void expect(bool holds) {
  if (!holds) _exit(99);
}

extern "C" {

[[gnu::noipa]] void keep(size_t bytes) { kept = malloc(bytes); }

// Each call adds a digit of its own to the sum.
[[gnu::noipa]] void call_family() {
  void* objects[8] = {malloc(1),
                      calloc(2, 5),
                      realloc(nullptr, 100),
                      reallocarray(nullptr, 10, 100),
                      memalign(64, 10'000),
                      aligned_alloc(32, 100'000),
                      valloc(1'000'000)};
  expect(posix_memalign(&objects[7], 128, 10'000'000) == 0);
  for (void* object : objects) free(kept = object);
}

[[gnu::noipa]] void grow() {
  kept = malloc(1000);
  kept = realloc(kept, 200'000);
  const volatile size_t too_much = SIZE_MAX / 2;
  expect(realloc(kept, too_much) == nullptr);
}

[[gnu::noipa]] void call_operators() {
  constexpr std::align_val_t kLine{64};
  operator delete(kept = operator new(64));
  operator delete[](kept = operator new[](640), 640);
  operator delete(kept = operator new(6400, std::nothrow), std::nothrow);
  operator delete[](kept = operator new[](64'000, kLine), kLine);
  operator delete(kept = operator new(640'000, kLine, std::nothrow), 640'000, kLine);
  kept = operator new(6'400'000);
}

[[gnu::noipa]] void run_out() {
  const volatile size_t too_much = SIZE_MAX / 2;
  try {
    kept = operator new(too_much);
    expect(false);
  } catch (const std::bad_alloc&) {
    keep(777);
  }
}

// Each object is freed by whichever thread comes next.
[[gnu::noipa]] void swap_objects(std::atomic<void*>* slots) {
  for (size_t i = 0; i < 100'000; ++i) free(slots[i % 64].exchange(realloc(malloc(40), 600)));
}

[[gnu::noipa]] void in_child() {
  keep(3'000'000);
  expect(kept != nullptr);
}

[[gnu::noipa]] void map_pages() {
  constexpr size_t kMiB = 1 << 20;
  const auto map = [](size_t bytes, int protection) {
    return static_cast<char*>(mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  };
  munmap(map(8 * kMiB, PROT_WRITE) + kMiB, 5 * kMiB);
  munmap(mremap(map(kMiB, PROT_WRITE), kMiB, 16 * kMiB, MREMAP_MAYMOVE), 16 * kMiB);
  kept = map(1000 * kMiB, PROT_NONE);
}

[[gnu::noipa]] void descend(int depth) {  // NOLINT(misc-no-recursion)
  kept = alloca(static_cast<size_t>(16 + depth % 3));
  depth == 0 ? keep(10) : descend(depth - 1);
  expect(kept != nullptr);
}

[[gnu::noipa]] void in_handler(int /*signal*/) {
  keep(20);
  expect(kept != nullptr);
}

[[gnu::noipa]] void in_fiber() {
  keep(30);
  expect(kept != nullptr);
}

[[gnu::noipa]] void small_objects() {
  for (int i = 0; i < 2'000'000; ++i) free(kept = malloc(24));
}

[[gnu::noipa]] void large_objects() {
  for (int i = 0; i < 2000; ++i) free(kept = malloc(24'000));
}

}  // extern "C"

void threads() {
  std::atomic<void*> slots[64] = {};
  std::vector<std::thread> workers(4);
  for (std::thread& worker : workers) worker = std::thread(swap_objects, slots);
  for (std::thread& worker : workers) worker.join();
  for (void* object : slots) free(object);
}

// One after another: by libc, by the bare system call, and with a new program.
void children() {
  void* inherited = kept = malloc(5'000'000);
  for (int way = 0; way < 3; ++way) {
    if ((way == 1 ? syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) : fork()) == 0) {
      free(inherited);
      in_child();
      if (way == 2) execl(arguments[0], arguments[0], "child", nullptr);
      _exit(0);
    }
    wait(nullptr);
  }
}

// It allocates nothing once its child has started, and then ends in the way that is named.
void parent() {
  keep(5'000'000);
  if (fork() == 0) in_child(), _exit(0);
  wait(nullptr);
  const std::string_view way = arguments[2];
  if (way == "_exit") _exit(0);
  if (way == "_Exit") _Exit(0);
  if (way == "exec") execl(arguments[0], arguments[0], "keep", "4000000", nullptr);
}

// Often enough, and slowly enough, for the library to learn to walk each stack by itself.
void strange_stacks() {
  static char stack[1 << 16];
  expect(signal(SIGUSR1, in_handler) != SIG_ERR);
  for (int round = 0; round < 20; ++round) {
    descend(1000);
    expect(raise(SIGUSR1) == 0);
    ucontext_t fiber;
    ucontext_t back;
    getcontext(&fiber);
    fiber.uc_stack = {.ss_sp = stack, .ss_size = sizeof stack};
    fiber.uc_link = &back;
    makecontext(&fiber, in_fiber, 0);
    swapcontext(&back, &fiber);
    usleep(10'000);
  }
}

// The second takes the place of the first.
[[gnu::noipa]] void plugins(int rounds) {
  for (char** path = arguments + 2; *path != nullptr; ++path) {
    void* plugin = dlopen(*path, RTLD_NOW);
    const auto enter = reinterpret_cast<void (*)(void (*)())>(dlsym(plugin, "plugin_entry"));
    for (int round = 0; round < rounds; ++round) {
      enter(in_child);
      if (rounds > 1) usleep(10'000);
    }
    dlclose(plugin);
  }
}

void serve() {
  expect(signal(SIGTERM, [](int) { kept = nullptr; }) != SIG_ERR);
  keep(4'000'000);
  void* cache = kept;
  expect(write(STDOUT_FILENO, "ready\n", 6) == 6);
  while (kept != nullptr) usleep(1000);
  // More than the ring holds, yet few enough to end before a slow recorder loses patience.
  for (int i = 0; i < 150'000; ++i) free(kept = malloc(24));
  free(cache);
}

// As a wild pointer might, on the counters at the start of the memory that flamekit reads.
void scribble() {
  FILE* maps = fopen("/proc/self/maps", "r");
  for (char line[512]; fgets(line, sizeof line, maps) != nullptr;) {
    void* start = nullptr;
    if (strstr(line, "memfd:flamekit") == nullptr || sscanf(line, "%p", &start) != 1) continue;
    memset(start, 0x55, 128);
    _exit(0);
  }
  expect(false);
}

int main(int /*count*/, char** words) {
  const std::pair<std::string_view, void (*)()> scenes[] = {
      {"family", [] { call_family(), grow(); }},
      {"operators", [] { call_operators(), run_out(); }},
      {"threads", threads},
      {"children", children},
      {"parent", parent},
      {"child", in_child},
      {"crash", [] { in_child(), expect(raise(SIGKILL) == 0); }},
      {"close", [] { closefrom(3), clearenv(), small_objects(), in_child(), _exit(7); }},
      {"scribble", scribble},
      {"map", map_pages},
      {"stacks", strange_stacks},
      {"plugins", [] { plugins(10), expect(kept != nullptr); }},
      {"hurried-plugins", [] { plugins(1); }},
      {"sizes", [] { small_objects(), large_objects(); }},
      {"keep", [] { keep(strtoul(arguments[2], nullptr, 10)); }},
      {"heap", [] { printf("%zu\n", (free(kept = malloc(5000)), mallinfo2().uordblks)); }},
      {"serve", serve}};
  arguments = words;
  for (const auto& [name, play] : scenes) {
    if (name == words[1]) play();
  }
}
// NOLINTEND(bugprone-suspicious-realloc-usage, concurrency-mt-unsafe)
