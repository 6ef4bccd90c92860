// What a recorder hands its samples to: as they come, when they are asked for, and at the end.
#pragma once

#include "model/diagnostics.h"
#include "model/stored_rows.h"

namespace flamekit {

struct RecordedProfile {
  Profile profile;
  Diagnostics diagnostics;
  std::shared_ptr<const StoredRows> stored_rows;  // if the profile has only their stand-ins
};

enum class RowPlace : uint8_t { in_memory, may_stay_stored };

// Samples that have been taken. They can be read again, so a failed output loses nothing.
using RecordedSamples = std::function<RecordedProfile(Needs needs, RowPlace rows)>;

class Keeper {
 public:
  virtual ~Keeper() = default;

  // Before the start. Throws UsageError if a recording with these metrics could not be written as
  // the user asks. Nothing is assumed of them if none is named.
  virtual void rehearse(const std::vector<Metric>& metrics) = 0;

  // Where there should be room for the samples.
  virtual std::string folder() const = 0;

  // The latest samples, in case this process is killed.
  virtual void note_down(const Profile& draft, const Diagnostics& diagnostics) = 0;

  // These two write in a copy of this process, so that sampling can go on at once. Neither may be
  // called while that is busy. An interval that could not be started has to be offered again.
  virtual bool is_busy() = 0;
  virtual void start_snapshot(const RecordedSamples& recording) = 0;
  virtual bool start_interval(const RecordedSamples& recording) = 0;

  // Throws if that fails, once it has saved the recording elsewhere.
  virtual void write_last(const RecordedSamples& recording) = 0;
};

}  // namespace flamekit
