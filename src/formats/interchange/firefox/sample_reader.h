// A thread's samples and allocations, and a process's counters.
#pragma once

#include "formats/interchange/firefox/stack_reader.h"

namespace flamekit::firefox {

// A thread whose strings and stacks have been read.
struct Thread {
  const JsonObject& json;
  const Process& process;
  const Strings& strings;
  const Stacks& stacks;
  TrackId track;
};

struct SamplesRead {
  std::optional<MetricId> metric;  // what the viewer would show
  std::optional<TimeRange> range;
};

SamplesRead read_samples(const Thread& thread, ReadContext& context);

// For a thread that stands for a CPU, and repeats the samples of the threads that ran on it.
void read_samples_of_cpu(const Thread& thread, ReadContext& context);

enum class Heap : uint8_t { script, native };

// A negative size is memory that was freed.
void add_allocation(Heap heap, const Sample& sample, Weight size, ProfileBuilder& profile);
void read_allocations(const Thread& thread, ReadContext& context);

void read_counter(const JsonObject& counter, const Process& process, TrackId track,
                  ReadContext& context);

void extend(std::optional<TimeRange>& range, Nanoseconds time);

}  // namespace flamekit::firefox
