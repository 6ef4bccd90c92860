// Exits with 0 if the kernel lets this user sample their own code, and with `kernel` as its
// argument, the kernel's code too. The tests ask this, and never flamekit, what the machine allows.
#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int main(int argc, char** argv) {
  struct perf_event_attr event = {
      .type = PERF_TYPE_SOFTWARE,
      .size = sizeof event,
      .config = PERF_COUNT_SW_CPU_CLOCK,
      .sample_period = 1000000,
      .exclude_kernel = argc < 2 || strcmp(argv[1], "kernel") != 0,
      .exclude_hv = 1,
  };
  if (syscall(SYS_perf_event_open, &event, 0, -1, -1, 0) >= 0) return 0;
  perror("perf_event_open");
  return 1;
}
