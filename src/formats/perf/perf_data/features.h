// What perf writes about the machine and the events: after the data in a file, before it in a pipe.
#pragma once

#include "sampling/machine.h"
#include "sampling/perf/records.h"

namespace flamekit::perf_data {

enum class Feature : uint64_t {
  build_ids = 2,
  host_name = 3,
  kernel_release = 4,
  architecture = 6,
  event_names = 12,
  sample_times = 21,
  folder_format = 24,
};

// Passes over the features that say nothing about stacks.
void read_feature(Feature feature, ByteReader content, sampling::Machine& machine,
                  sampling::EventTable& events);

void read_build_id(const sampling::RecordHeader& header, ByteReader body,
                   sampling::Machine& machine);
void read_event_update(ByteReader body, sampling::EventTable& events);

}  // namespace flamekit::perf_data
