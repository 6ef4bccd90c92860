# Takes equal steps of some microseconds for two seconds, and prints the nanoseconds of each.
def now = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)

def walk(depth)
  return walk(depth - 1) if depth > 0

  times = [now]
  while times.last - times.first < 2_000_000_000
    x = 1
    500.times { |i| x = (x * 31 + i) % 1_000_003 }
    times << now
  end
  times
end

puts(walk(20).each_cons(2).map { |start, finish| finish - start })
