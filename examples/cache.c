// Three threads serve requests from a cache, and a fourth refreshes it. The fourth holds the
// cache's lock while it waits for a slow source, so the others stall. docs/waiting.md finds that.
#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <unistd.h>

enum { kWorkers = 3, kRefreshes = 20 };

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static unsigned cache;
static atomic_bool done;

void await_request(void) { usleep(4000); }

unsigned look_up(void) {
  pthread_rwlock_rdlock(&lock);
  const unsigned value = cache;
  pthread_rwlock_unlock(&lock);
  return value;
}

void render(unsigned value) {
  volatile unsigned page = 0;
  for (unsigned i = 0; i < 600000; ++i) page += value;
}

void* serve(void* unused) {
  pthread_setname_np(pthread_self(), "worker");
  while (!done) {
    await_request();
    render(look_up());
  }
  return unused;
}

void refresh_cache(void) {
  pthread_rwlock_wrlock(&lock);
  usleep(30000);  // Stands in for a query to a database.
  ++cache;
  pthread_rwlock_unlock(&lock);
}

int main(void) {
  pthread_t workers[kWorkers];
  for (int i = 0; i < kWorkers; ++i) pthread_create(&workers[i], NULL, serve, NULL);
  for (int i = 0; i < kRefreshes; ++i) {
    usleep(20000);
    refresh_cache();
  }
  done = true;
  for (int i = 0; i < kWorkers; ++i) pthread_join(workers[i], NULL);
}
