// A library with a thread that its caller's runtime knows nothing of, until it calls back.
#include <pthread.h>
#include <time.h>

__attribute__((noinline)) static void work_alone(void) {
  struct timespec used;
  do {
    for (volatile int i = 0; i < 100000; ++i) continue;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
  } while (used.tv_sec == 0 && used.tv_nsec < 80000000);
}

static void* foreign_thread(void* callback) {
  work_alone();
  (*(void (**)(void))callback)();
  return NULL;
}

void run_thread(void (*callback)(void)) {
  pthread_t thread;
  pthread_create(&thread, NULL, foreign_thread, &callback);
  pthread_join(thread, NULL);
}
