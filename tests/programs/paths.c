// Spends its time on known call paths. Each argument names one.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CALLED __attribute__((noipa))
#define INLINED static inline __attribute__((always_inline))

static volatile unsigned long sink;

// Work after a call keeps it from becoming a jump.
#define AND_RETURN(call) ((call), ++sink)

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec + now.tv_nsec / 1e9;
}

CALLED static void spin(void) {
  for (const double end = cpu_seconds() + 0.15; cpu_seconds() < end;) {
    for (int i = 0; i < 200000; ++i) sink += i;  // the hot line
  }
}

CALLED static void inner(void) { AND_RETURN(spin()); }
CALLED static void outer(void) { AND_RETURN(inner()); }

INLINED void inlined_inner(void) { AND_RETURN(spin()); }
INLINED void inlined_outer(void) { AND_RETURN(inlined_inner()); }
CALLED static void inlining(void) { inlined_outer(); }

CALLED static void* worker(void* forever) {
  pthread_setname_np(pthread_self(), "worker");
  do AND_RETURN(spin());
  while (forever);
  return NULL;
}

CALLED static void threads(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, worker, NULL);
  pthread_join(thread, NULL);
}

CALLED static void in_child(void) { AND_RETURN(spin()); }

CALLED static void forking(void) {
  if (fork() == 0) {
    in_child();
    _exit(0);
  }
  wait(NULL);
}

CALLED static void plugin(void) {
  void* library = dlopen("./plugin.so", RTLD_NOW);
  void (*entry)(void (*)(void)) = dlsym(library, "plugin_entry");
  entry(spin);
  dlclose(library);
}

CALLED static void on_signal(int number) { AND_RETURN((spin(), number)); }

CALLED static void signalled(void) {
  signal(SIGUSR1, on_signal);
  AND_RETURN(raise(SIGUSR1));
}

CALLED static void clock_reader(void) {
  struct timespec now;
  for (int i = 0; i < 4000000; ++i) clock_gettime(CLOCK_MONOTONIC, &now);
}

static void succeed(int signal) { _exit(signal != SIGVTALRM); }

// A static build has none.
#pragma weak _DYNAMIC

static void** find_jump_slot(const char* function) {
  const ElfW(Dyn)* entry = _DYNAMIC;
  while (entry->d_tag != DT_PLTGOT) ++entry;
  const void* target = dlsym(RTLD_NEXT, function);
  void** slot = (void**)entry->d_un.d_ptr;
  while (*slot != target) ++slot;
  return slot;
}

// Some processors next to never stop on a PLT stub's single jump, so this one jumps to itself until
// a timer ends the program. Only with fixed addresses is a function's address that of its stub.
CALLED static void stub_caller(void) {
  sink += getppid();
  *find_jump_slot("getppid") = (void*)getppid;
  signal(SIGVTALRM, succeed);
  setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = 100000}, NULL);
  sink += getppid();
}

CALLED static void descend(int depth) {
  volatile char padding[1024];
  padding[0] = 0;
  depth == 0 ? spin() : descend(depth - 1);
  sink += padding[0];
}

CALLED static void deep(void) { AND_RETURN(descend(40)); }

CALLED static void nap(void) { AND_RETURN(usleep(400000)); }

// Says when it has a thread and a child, and runs until its input is closed.
CALLED static void serve(void) {
  const pid_t child = fork();
  if (child == 0) {
    for (const pid_t parent = getppid(); getppid() == parent;) in_child();
    _exit(0);
  }
  pthread_t thread;
  pthread_create(&thread, NULL, worker, &thread);
  puts("ready");
  fflush(stdout);
  while (getchar() != EOF) continue;
  kill(child, SIGKILL);
}

CALLED static void* stayer(void* unused) {
  for (int i = 0; i < 8; ++i) spin();
  return unused;
}

static void leave(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, stayer, NULL);
  pthread_exit(NULL);
}

int main(int count, char** words) {
  static const struct {
    const char* name;
    void (*run)(void);
  } paths[] = {{"outer", outer},
               {"inlining", inlining},
               {"threads", threads},
               {"forking", forking},
               {"plugin", plugin},
               {"signalled", signalled},
               {"deep", deep},
               {"clock_reader", clock_reader},
               {"stub_caller", stub_caller},
               {"nap", nap},
               {"leave", leave},
               {"serve", serve}};
#ifdef DEFAULT_PATH
  if (count == 1 || words[1][0] == '-') DEFAULT_PATH();
#endif
  for (int word = 1; word < count; ++word) {
    for (size_t i = 0; i < sizeof paths / sizeof *paths; ++i) {
      if (strcmp(words[word], paths[i].name) == 0) paths[i].run();
    }
  }
}
