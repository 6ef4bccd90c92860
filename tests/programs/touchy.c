// Does what a sampler that stops threads could disturb, and fails if it is disturbed. The argument
// says what.
#define _GNU_SOURCE
#include <fcntl.h>
#include <linux/sched.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CALLED __attribute__((noipa))
#define CHECK(holds) ((holds) ? (void)0 : (perror(#holds), exit(1)))

static volatile unsigned long sink;
static char buffer[1 << 22];

static int has_time(void) { return clock() < CLOCKS_PER_SEC * 4 / 10; }

CALLED static void work(int steps) {
  for (int i = 0; i < steps; ++i) sink += i;
}

// A signal makes this call fail, and so would a stop.
static void waits(void) {
  const int poller = epoll_create1(0);
  struct epoll_event event;
  while (has_time()) {
    CHECK(epoll_pwait2(poller, &event, 1, &(struct timespec){.tv_nsec = 20000}, NULL) == 0);
  }
}

static void sleeps(void) {
  struct rusage before, after;
  getrusage(RUSAGE_SELF, &before);
  usleep(500000);
  getrusage(RUSAGE_SELF, &after);
  CHECK(after.ru_nvcsw - before.ru_nvcsw < 5);
}

static void* drain(void* end) {
  char block[4096];
  for (size_t at = 0, count; (count = read(*(int*)end, block, sizeof block)) > 0; at += count) {
    CHECK(memcmp(block, buffer + at % sizeof buffer, count) == 0);
  }
  return NULL;
}

static void writes(void) {
  int ends[2];
  pthread_t reader;
  CHECK(getrandom(buffer, sizeof buffer, 0) == sizeof buffer);
  CHECK(pipe(ends) == 0);
  pthread_create(&reader, NULL, drain, &ends[0]);
  while (has_time()) CHECK(write(ends[1], buffer, sizeof buffer) == sizeof buffer);
  close(ends[1]);
  pthread_join(reader, NULL);
}

static void reads(void) {
  const int zeros = open("/dev/zero", O_RDONLY);
  while (has_time()) CHECK(read(zeros, buffer, sizeof buffer) == sizeof buffer);
}

static volatile sig_atomic_t heard;
static void hear(int number) { heard += number == SIGUSR1; }

static void signals(void) {
  signal(SIGUSR1, hear);
  for (int sent = 1; has_time(); ++sent) {
    raise(SIGUSR1);
    CHECK(heard == sent);
  }
}

static void* spinner(void* unused) {
  while (!unused) work(1000);
  return NULL;
}

static void* replacer(void* unused) {
  work(300000);
  execl("/bin/sh", "sh", "-c", "exit 7", NULL);
  return unused;
}

// Any of the threads may be held when one of them ends the others.
static void execs(void) {
  for (int round = 0; round < 100; ++round) {
    const pid_t child = fork();
    if (child == 0) {
      pthread_t thread;
      pthread_create(&thread, NULL, spinner, NULL);
      pthread_create(&thread, NULL, replacer, NULL);
      spinner(NULL);
    }
    int status;
    CHECK(waitpid(child, &status, WUNTRACED) == child);
    CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 7);
  }
}

CALLED static void* brief_job(void* unused) {
  struct timespec used = {0};
  while (used.tv_nsec < 300000) {
    work(5000);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  }
  return unused;
}

static void short_threads(void) {
  for (int i = 0; i < 3000; ++i) {
    pthread_t thread;
    pthread_create(&thread, NULL, brief_job, NULL);
    pthread_join(thread, NULL);
  }
}

static void short_processes(void) {
  for (int i = 0; i < 2000; ++i) {
    if (fork() == 0) _exit(brief_job(NULL) != NULL);
    wait(NULL);
  }
}

// As after the ids have wrapped around, and are reused. It takes a pid namespace in which 2 to 21
// are free.
static void low_ids(void) {
  pid_t id = 2;
  struct clone_args call = {.exit_signal = SIGCHLD, .set_tid = (size_t)&id, .set_tid_size = 1};
  for (int i = 0; i < 2000; ++i, id = 2 + i % 20) {
    const long child = syscall(SYS_clone3, &call, sizeof call);
    CHECK(child >= 0);
    if (child == 0) _exit(brief_job(NULL) != NULL);
    wait(NULL);
  }
}

CALLED static void large_frame(int steps) {
  volatile char padding[32 * 1024];
  padding[0] = 0;
  work(steps);
  sink += padding[0];
}

CALLED static void three_parts(void) { large_frame(900000), ++sink; }
CALLED static void one_part(void) { large_frame(300000), ++sink; }

// The clock is read seldom, as on a busy machine a thread tends to lose its CPU in that call.
static void large_frames(void) {
  while (clock() < CLOCKS_PER_SEC) {
    for (int round = 0; round < 50; ++round) three_parts(), one_part();
  }
}

static double seconds_of(int who) {
  struct rusage usage;
  getrusage(who, &usage);
  return usage.ru_utime.tv_sec + usage.ru_stime.tv_sec +
         (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

// Prints the CPU time that it took.
int main(int count, char** words) {
#define MODE(name) \
  {                \
    #name, name    \
  }
  static const struct {
    const char* name;
    void (*run)(void);
  } modes[] = {MODE(waits),        MODE(sleeps), MODE(writes),        MODE(reads),
               MODE(signals),      MODE(execs),  MODE(short_threads), MODE(short_processes),
               MODE(large_frames), MODE(low_ids)};
  for (size_t i = 0; count == 2 && i < sizeof modes / sizeof *modes; ++i) {
    if (strcmp(words[1], modes[i].name) != 0) continue;
    modes[i].run();
    printf("%f\n", seconds_of(RUSAGE_SELF) + seconds_of(RUSAGE_CHILDREN));
    return 0;
  }
  return 2;
}
