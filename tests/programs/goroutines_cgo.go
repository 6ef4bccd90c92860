// Adds a call into C, and one back from there, to goroutines.go.
package main

/*
extern int calledBack(void);

__attribute__((noinline)) static int spin_in_c(void) {
  volatile int x = 0;
  for (int i = 0; i < 200000; i++) x = x * 31 + i;
  return x;
}

static int enter_c(void) { return spin_in_c() + calledBack(); }
*/
import "C"

//export calledBack
func calledBack() C.int { return C.int(spin()) }

func foreign() { sink += int(C.enter_c()) }

func init() { phases = append(phases, foreign, foreign) }
