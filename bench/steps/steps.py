"""Takes equal steps of some microseconds for two seconds, and prints the nanoseconds of each."""

import time


def walk(depth: int) -> list[int]:
    if depth > 0:
        return walk(depth - 1)
    times = [time.monotonic_ns()]
    while times[-1] - times[0] < 2_000_000_000:
        x = 1
        for i in range(500):
            x = (x * 31 + i) % 1000003
        times.append(time.monotonic_ns())
    return times


ends = walk(20)
print(*(end - start for start, end in zip(ends, ends[1:])), sep="\n")
