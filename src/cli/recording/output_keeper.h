// Sees a recording into its files and to its server: the output or its intervals, snapshots, the
// journal that stands in until an output is whole, and the whole recording if an output fails.
#pragma once

#include <deque>

#include "cli/pushing/pusher.h"
#include "cli/recording/output_names.h"
#include "cli/recording/recording_writer.h"
#include "io/fatal_signals.h"
#include "record/keeping/background_work.h"
#include "record/keeping/journal.h"

namespace flamekit::cli {

struct Rotation {
  bool is_on = false;
  std::optional<size_t> most_files;
};

class OutputKeeper final : public Keeper {
 public:
  // There must be a file, a pusher or both. Throws UsageError if the file cannot be a series and
  // has to be.
  OutputKeeper(std::optional<Destination> file, Pusher* pusher, RecordingWriter writer,
               Rotation rotation, Console& console);

  void rehearse(const std::vector<Metric>& metrics) override;
  std::string folder() const override { return name_.folder(); }
  void note_down(const Profile& draft, const Diagnostics& diagnostics) override;
  bool is_busy() override;
  void start_snapshot(const RecordedSamples& recording) override;
  bool start_interval(const RecordedSamples& recording) override;
  void write_last(const RecordedSamples& recording) override;

  // For a recorder that has failed: says where its samples are.
  void point_to_journal();

  bool has_failed_interval() const { return has_failed_interval_; }

 private:
  // The file that the samples of now are for.
  struct Current {
    OutputName name;
    Journal journal;
    bool has_samples = false;
    bool has_lost_journal = false;
  };

  struct Background {
    BackgroundWork work;
    std::string path;
    std::optional<Journal> journal;  // an interval's
  };

  struct Rescue {
    std::string message;
    std::string path;  // empty if it failed
  };

  Current begin_file(OutputName name) const;
  Destination open_current();
  std::string current_path() const;
  WrittenRecording deliver(const RecordedSamples& recording, bool is_last);
  std::string write_current(const RecordedSamples& recording, bool is_last);
  Rescue rescue(const RecordedSamples& recording);
  void tell(const WrittenRecording& written, const std::string& path, bool is_last);
  void await_background();
  void count_interval(const std::string& path, const std::string& whole_path);

  bool writes_files_;
  Pusher* pusher_;
  Destination destination_;  // without files the server, whose format snapshots then have
  RecordingWriter writer_;
  Rotation rotation_;
  Console& console_;
  OutputName name_;
  NumberedNames intervals_;
  NumberedNames snapshots_;
  Current current_;
  std::optional<Background> background_;
  std::deque<std::vector<std::string>> written_;  // each interval's files, oldest first
  bool is_first_file_ = true;
  bool has_failed_interval_ = false;
  bool has_reached_end_ = false;
  std::optional<OnFatalSignal> on_signal_;
};

}  // namespace flamekit::cli
