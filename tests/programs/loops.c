// A hot loop that is inlined, and another that is called.
#include <stdlib.h>

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void stir(int turns) {
  for (int turn = 0; turn < turns; ++turn) sink = sink * 31 + turn;  // the inlined loop
}

__attribute__((noinline)) void climb(int steps) {
  for (int step = 0; step < steps; ++step) sink += step;  // the called loop
}

int main(int count, char** words) {
  for (int round = count > 1 ? atoi(words[1]) : 1000; round > 0; --round) {
    stir(100000);
    climb(100000 + round);
  }
  return 0;
}
