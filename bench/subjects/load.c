// load SEED: a neighbour that by turns computes, thrashes the caches and rests, until it is killed.
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { kBytes = 128 << 20, kCacheLine = 64 };

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

int main(int argc, char** argv) {
  volatile char* memory = calloc(kBytes, 1);
  if (argc != 2 || memory == NULL) return 1;
  srand48(atol(argv[1]));
  for (;;) {
    const double seconds = 0.05 + 0.95 * drand48();
    const long mood = lrand48() % 3;
    if (mood == 0) {
      usleep((useconds_t)(seconds * 1e6));
      continue;
    }
    const long reach = mood == 1 ? kCacheLine : kBytes;
    for (const double end = now() + seconds; now() < end;) {
      for (long step = 0; step < 100000; ++step) ++memory[lrand48() % reach];
    }
  }
}
