// Built twice, with -DNAME=alpha and -DNAME=omega. The two have the same layout, so the addresses
// of one would get the other's names.
#include <time.h>

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void inlined(void) {
  for (int i = 0; i < 200000; ++i) sink += i;
}

__attribute__((noipa)) void NAME(void) {
  for (const clock_t end = clock() + CLOCKS_PER_SEC * 3 / 10; clock() < end;) inlined();
}

void plugin_entry(void (*unused)(void)) {
  NAME();
  ++sink;
}

// With an argument, it runs until it is killed.
int main(int count, char** words) {
  do plugin_entry(0);
  while (count > 1);
}
