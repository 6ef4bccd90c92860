// Hears what the processes of a live recording do, after the session has been told.
#pragma once

#include "model/units.h"
#include "sampling/map_record.h"

namespace flamekit::sampling {

class TaskListener {
 public:
  virtual ~TaskListener() = default;

  // A thread or a process. Unless it inherits the parent's memory, its mappings are told anew.
  virtual void forked(TaskIds child, TaskIds parent, bool inherits_memory) = 0;

  // This one comes first, while the session still knows the old program.
  virtual void executed(int32_t pid) = 0;

  virtual void mapped(const MapRecord& map, bool was_there_before) = 0;
  virtual void exited(TaskIds task) = 0;

  // Whether another sampler answers for the process's time. Then the first event's samples of it
  // are left out, and so are its switches.
  virtual bool is_sampled_elsewhere(int32_t pid, Nanoseconds time) = 0;

  // For each of the first event's other samples.
  virtual void sampled(TaskIds task, uint64_t period, bool is_cut) = 0;
};

}  // namespace flamekit::sampling
