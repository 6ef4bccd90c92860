// Waits in known ways. The first argument names the scene.
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define KEPT __attribute__((noipa))
// A call that ends a function would otherwise take its frame.
#define STAY() __asm__ volatile("")

enum { kPause = 200000, kRounds = 20 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t turn;
static int there[2], sockets[2];

static long long nanoseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static pthread_t start(void* (*body)(void*)) {
  pthread_t thread;
  pthread_create(&thread, NULL, body, NULL);
  return thread;
}

KEPT void hold_lock(void) {
  pthread_mutex_lock(&lock);
  pthread_barrier_wait(&turn);
  usleep(kPause / 10);
  pthread_mutex_unlock(&lock);
  STAY();
}

KEPT void want_lock(void) {
  pthread_mutex_lock(&lock);
  pthread_mutex_unlock(&lock);
  STAY();
}

KEPT void* contend(void* unused) {
  for (int round = 0; round < kRounds; ++round) {
    pthread_barrier_wait(&turn);
    want_lock();
    pthread_barrier_wait(&turn);
  }
  return unused;
}

static void locks(void) {
  pthread_barrier_init(&turn, NULL, 2);
  const pthread_t other = start(contend);
  for (int round = 0; round < kRounds; ++round) {
    hold_lock();
    pthread_barrier_wait(&turn);
  }
  pthread_join(other, NULL);
}

KEPT void nap(int microseconds) {
  usleep(microseconds);
  STAY();
}

KEPT void* feed(void* unused) {
  for (int i = 0; i < 2; ++i) {
    usleep(kPause);
    if (write(i == 0 ? there[1] : sockets[1], "x", 1) != 1) exit(1);
  }
  usleep(kPause);
  return unused;
}

KEPT void read_pipe(void) {
  char byte;
  if (read(there[0], &byte, 1) != 1) exit(1);
}

KEPT void read_socket(void) {
  char byte;
  if (recv(sockets[0], &byte, 1, 0) != 1) exit(1);
}

KEPT void join_thread(pthread_t thread) {
  pthread_join(thread, NULL);
  STAY();
}

KEPT void await_child(void) {
  if (fork() == 0) _exit(usleep(kPause));
  wait(NULL);
  STAY();
}

static void reasons(void) {
  const pthread_t feeder = start(feed);
  read_pipe();
  read_socket();
  join_thread(feeder);
  await_child();
  nap(kPause);
}

// Prints what the kernel has counted for the thread: its life, its time on a CPU, and as runnable.
static void account_for(const char* name, void (*body)(void)) {
  long long before[2], after[2];
  const char* path = "/proc/thread-self/schedstat";
  pthread_setname_np(pthread_self(), name);
  FILE* file = fopen(path, "r");
  if (fscanf(file, "%lld %lld", before, before + 1) != 2) exit(1);
  const long long born = nanoseconds(CLOCK_MONOTONIC);
  body();
  if (fscanf(freopen(path, "r", file), "%lld %lld", after, after + 1) != 2) exit(1);
  printf("%s %lld %lld %lld\n", name, nanoseconds(CLOCK_MONOTONIC) - born,
         nanoseconds(CLOCK_THREAD_CPUTIME_ID) - before[0], after[1] - before[1]);
}

KEPT void work(long long time) {
  for (const long long end = nanoseconds(CLOCK_MONOTONIC) + time;
       nanoseconds(CLOCK_MONOTONIC) < end;) {
  }
}

static void spin(void) { work(1500000000); }

static void doze(void) {
  for (const long long end = nanoseconds(CLOCK_MONOTONIC) + 1500000000;
       nanoseconds(CLOCK_MONOTONIC) < end;) {
    work(3000000);
    nap(3000);
  }
}

static void* spinner(void* unused) { return account_for("spinner", spin), unused; }
static void* dozer(void* unused) { return account_for("dozer", doze), unused; }

// Three threads on one CPU.
static void crowd(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  const pthread_t threads[] = {start(spinner), start(dozer)};
  account_for("rival", spin);
  for (int i = 0; i < 2; ++i) pthread_join(threads[i], NULL);
}

KEPT void* stuck_on_lock(void* unused) {
  pthread_mutex_lock(&lock);
  STAY();
  return unused;
}

// Only its frame pointer leads to its caller, and its locals look like the record of a root.
KEPT void* beside_decoy(void* unused) {
  void* volatile decoy[2 + (unused != NULL)];
  decoy[0] = NULL;
  decoy[1] = beside_decoy;
  syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
  return decoy[0];
}

static void hang(void) {
  start(beside_decoy);
  pthread_mutex_lock(&lock);
  start(stuck_on_lock);
  usleep(50000);
  puts("ready");
  fflush(stdout);
  read_pipe();
}

int main(int count, char** arguments) {
  static const struct {
    const char* name;
    void (*play)(void);
  } scenes[] = {
      {"locks", locks},
      {"reasons", reasons},
      {"crowd", crowd},
      {"hang", hang},
  };
  if (pipe(there) != 0 || socketpair(AF_UNIX, SOCK_STREAM, 0, sockets) != 0) return 1;
  for (size_t i = 0; count > 1 && i < sizeof scenes / sizeof *scenes; ++i) {
    if (strcmp(arguments[1], scenes[i].name) == 0) return scenes[i].play(), 0;
  }
  return 2;
}
