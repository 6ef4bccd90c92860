// stages PARSE RENDER [MEGABYTES]: uses so many milliseconds of CPU time in each of two functions,
// however fast the machine is, and touches so much memory.
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CALLED __attribute__((noipa))

static volatile unsigned long sink;

static double cpu_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

CALLED static int spin(double milliseconds) {
  for (const double end = cpu_milliseconds() + milliseconds; cpu_milliseconds() < end;) {
    for (int i = 0; i < 50000; ++i) sink += i;
  }
  return 0;
}

CALLED static int parse(double milliseconds) { return spin(milliseconds) + 1; }
CALLED static int render(double milliseconds) { return spin(milliseconds) + 2; }
CALLED static void touch(char* memory, size_t bytes) { memset(memory, 1, bytes); }

int main(int argc, char** argv) {
  const size_t bytes = argc > 3 ? (size_t)atoi(argv[3]) * 1000000 : 1;
  touch(malloc(bytes), bytes);
  return argc < 3 || parse(atof(argv[1])) + render(atof(argv[2])) != 3;
}
