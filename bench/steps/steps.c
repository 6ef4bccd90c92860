// Takes equal steps of some microseconds for two seconds, and prints the nanoseconds of each.
#include <stdio.h>
#include <time.h>

static long times[1 << 20];
static volatile long sink;

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

__attribute__((noipa)) static void walk(int depth) {
  if (depth > 0) {
    walk(depth - 1);
  } else {
    for (int count = 0; count < 1 << 20; ++count) {
      long x = 1;
      for (int i = 0; i < 8000; ++i) x = (x * 31 + i) % 1000003;
      sink = x;
      times[count] = now();
      if (times[count] - times[0] > 2000000000) break;
    }
  }
  ++sink;
}

int main(void) {
  walk(20);
  for (int i = 1; times[i] != 0; ++i) printf("%ld\n", times[i] - times[i - 1]);
}
