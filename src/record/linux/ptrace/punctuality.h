// Gets the sampler a CPU when its tick is due, on a machine that has none to spare.
#pragma once

namespace flamekit {

// A thread that wakes has to wait until the running one gives way, and that happens more often in
// some system calls than elsewhere. Late ticks would find the program there. From Linux 6.12 on, a
// thread with shorter time slices goes first, without getting more of the CPU.
//
// This is for the calling thread alone. Where the kernel declines, nothing changes.
void ask_for_short_time_slices();

}  // namespace flamekit
