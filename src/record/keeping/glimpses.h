// How a recorder tells another process, its watcher, what it has so far.
#pragma once

#include "io/file.h"
#include "record/recorder.h"

namespace flamekit {

struct Glimpse {
  enum class Kind : uint8_t {
    progress,
    settled_rows,  // new since the last such glimpse
    open_rows,     // such as live objects, in place of the last such rows; it ends an update
    saved_file,
    saved_timeline,  // the same, for a file that has times
  };

  Kind kind = Kind::progress;
  RecordProgress progress;
  Nanoseconds time = 0;  // up to which the rows go, on their clock
  std::string content;   // rows as a .flame file, or the file's path
};

struct SavedFile {
  std::string path;
  bool has_times = false;
};

// It never waits for the watcher, which may be busy or stopped, and does not mind if that has gone.
class GlimpseSender {
 public:
  explicit GlimpseSender(File pipe);

  void send_progress(const RecordProgress& progress);
  void note_time_of_rows();
  void send_rows(Glimpse::Kind kind, const Profile& rows, const Diagnostics& diagnostics);
  void send_saved_file(const SavedFile& file);

 private:
  void send(Glimpse::Kind kind, std::string_view content);

  File pipe_;
  RecordProgress progress_;
  std::chrono::nanoseconds time_of_rows_{};
  std::string unsent_;
};

class GlimpseReceiver {
 public:
  explicit GlimpseReceiver(File pipe) : pipe_(std::move(pipe)) {}

  // The next that has come whole. It does not wait.
  std::optional<Glimpse> take();

 private:
  File pipe_;
  std::string received_;
};

}  // namespace flamekit
