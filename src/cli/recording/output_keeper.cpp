#include "cli/recording/output_keeper.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "base/error.h"
#include "cli/recording/closing_lines.h"
#include "render/captions.h"

namespace flamekit::cli {
namespace {

std::string where_it_is(std::string_view what, const std::string& path) {
  return fmt::format("{} is in {}; to open it: {}", what, path,
                     command_that_opens(path, output_format_named("flame")));
}

std::string where_journal_is(const std::string& path) {
  return where_it_is("what was recorded", path);
}

}  // namespace

OutputKeeper::OutputKeeper(std::optional<Destination> file, Pusher* pusher, RecordingWriter writer,
                           Rotation rotation, Console& console)
    : writes_files_(file.has_value()),
      pusher_(pusher),
      destination_(file ? *std::move(file) : pusher->open()),
      writer_(std::move(writer)),
      rotation_(rotation),
      console_(console),
      name_(OutputName::of(writes_files_ ? destination_.path : std::string(kStandardStream),
                           destination_.format, writer_.origin().name)),
      intervals_(name_),
      snapshots_({name_.stem + "-snapshot", name_.extension}),
      current_(begin_file(rotation.is_on ? intervals_.next() : name_)) {
  if (rotation.is_on && writes_files_ && is_stream(destination_.path)) {
    throw UsageError("--every writes a series of files; pass -o with a name for them");
  }
}

OutputKeeper::Current OutputKeeper::begin_file(OutputName name) const {
  const bool is_own_journal = destination_.format.name == "flame" &&
                              !is_stream(destination_.path) && !name.extension.ends_with(".zst");
  Journal journal(name.stem, is_own_journal ? name.path() : "");
  return {std::move(name), std::move(journal)};
}

void OutputKeeper::rehearse(const std::vector<Metric>& metrics) {
  writer_.rehearse(metrics, destination_);
}

void OutputKeeper::note_down(const Profile& draft, const Diagnostics& diagnostics) {
  current_.has_samples = true;
  if (current_.has_lost_journal) return;
  try {
    current_.journal.add(draft, diagnostics);
  } catch (const Error& error) {
    current_.has_lost_journal = true;
    console_.warning(fmt::format("samples are no longer saved as they come: {}", error.what()));
  }
  on_signal_.emplace([this, path = current_.journal.path()] {
    if (!path.empty()) console_.error("stopped before the end; " + where_journal_is(path));
  });
}

void OutputKeeper::point_to_journal() {
  await_background();
  const std::string path = current_.journal.path();
  if (!path.empty() && !has_reached_end_)
    console_.error("the recording failed; " + where_journal_is(path));
}

bool OutputKeeper::is_busy() {
  if (background_ && background_->work.has_ended()) await_background();
  return background_.has_value();
}

void OutputKeeper::start_snapshot(const RecordedSamples& recording) {
  const std::string path = snapshots_.next().path();
  const auto write = [&] {
    try {
      tell(writer_.write(recording, destination_.at(path)), path, /*is_last=*/false);
    } catch (const Error& error) {
      console_.warning(fmt::format("there is no snapshot: {}", error.what()));
    }
    return std::string();
  };
  try {
    background_.emplace(Background{BackgroundWork(write), path});
  } catch (const Error& error) {
    console_.warning(fmt::format("there is no snapshot: {}", error.what()));
  }
}

bool OutputKeeper::start_interval(const RecordedSamples& recording) {
  const auto write = [&] {
    try {
      return write_current(recording, /*is_last=*/false);
    } catch (const Error& error) {
      console_.error(error.what());
      throw;
    }
  };
  try {
    background_.emplace(Background{BackgroundWork(write),
                                   writes_files_ ? current_path() : "an interval",
                                   std::move(current_.journal)});
  } catch (const Error& error) {
    console_.warning(fmt::format("this interval joins the next: {}", error.what()));
    return false;
  }
  on_signal_.reset();
  is_first_file_ = false;
  current_ = begin_file(intervals_.next());
  return true;
}

void OutputKeeper::await_background() {
  if (!background_) return;
  Background ended = *std::exchange(background_, std::nullopt);
  const std::optional<std::string> answer = ended.work.wait();
  if (!ended.journal) {
    if (!answer) console_.warning(ended.path + " could not be written");
  } else if (answer) {
    count_interval(ended.path, *answer);
  } else {
    has_failed_interval_ = true;
    const std::string path = ended.journal->path();
    if (!path.empty()) console_.error(ended.path + " is not finished; " + where_journal_is(path));
  }
}

// What was saved after a failure is not counted, and so is never removed.
void OutputKeeper::count_interval(const std::string& path, const std::string& whole_path) {
  if (!rotation_.most_files) return;
  written_.push_back({path, whole_path});
  if (written_.size() <= *rotation_.most_files) return;
  std::error_code ignored;
  for (const std::string& old : written_.front()) {
    const auto is_own_folder = destination_.format.is_own_folder;
    if (is_own_folder != nullptr && is_own_folder(old)) std::filesystem::remove_all(old, ignored);
    std::filesystem::remove(old, ignored);
  }
  written_.pop_front();
}

void OutputKeeper::write_last(const RecordedSamples& recording) {
  has_reached_end_ = true;
  await_background();
  if (!is_first_file_ && !current_.has_samples) return;
  console_.clear_progress();
  if (!is_stream(current_path())) {
    console_.show_progress(
        [&] { return "Writing " + (writes_files_ ? current_.name.path() : destination_.path); });
  }
  count_interval(current_.name.path(), write_current(recording, /*is_last=*/true));
}

// The one output has been open since before the start.
Destination OutputKeeper::open_current() {
  if (rotation_.is_on) return destination_.at(current_.name.path());
  return {destination_.format, destination_.options, destination_.path,
          destination_.was_named_for_user, std::move(destination_.output)};
}

std::string OutputKeeper::current_path() const {
  return rotation_.is_on ? current_.name.path() : destination_.path;
}

// The file comes first, so that it is there if the push fails.
WrittenRecording OutputKeeper::deliver(const RecordedSamples& recording, bool is_last) {
  WrittenRecording written =
      writer_.write(recording, writes_files_ ? open_current() : pusher_->open());
  if (pusher_ == nullptr) on_signal_.reset();
  if (!is_first_file_)
    written.summary.preface.front().append(kCaptionDot).append("last interval only");
  tell(written, writes_files_ ? current_path() : std::string(kStandardStream), is_last);
  if (pusher_ != nullptr && writes_files_) writer_.write(recording, pusher_->open());
  on_signal_.reset();
  return written;
}

// Returns the path of the whole recording if the filters kept nothing of it.
std::string OutputKeeper::write_current(const RecordedSamples& recording, bool is_last) {
  const auto with_rescue = [&](std::string_view cause) {
    return current_.has_samples ? fmt::format("{}; {}", cause, rescue(recording).message)
                                : std::string(cause);
  };
  try {
    if (deliver(recording, is_last).has_kept_nothing) {
      Rescue saved = rescue(recording);
      console_.warning(saved.message);
      return std::move(saved.path);
    }
  } catch (const ClosedPipe& closed) {
    console_.note(with_rescue(closed.what()));
    throw;
  } catch (const UsageError& error) {
    throw UsageError(with_rescue(error.what()));
  } catch (const std::bad_alloc&) {
    throw Error(with_rescue("out of memory"));
  } catch (const std::exception& error) {
    throw Error(with_rescue(error.what()));
  }
  current_.journal.remove();
  return "";
}

OutputKeeper::Rescue OutputKeeper::rescue(const RecordedSamples& recording) {
  try {
    const std::string path = writer_.save_whole(recording, current_.name.stem);
    on_signal_.reset();
    current_.journal.remove();
    return {where_it_is("the whole recording", path), path};
  } catch (const std::exception& error) {
    const std::string path = current_.journal.path();
    return {path.empty() ? fmt::format("the recording could not be saved: {}", error.what())
                         : where_journal_is(path)};
  }
}

// Notes would be the same for every file, so they wait for the last.
void OutputKeeper::tell(const WrittenRecording& written, const std::string& path, bool is_last) {
  console_.clear_progress();
  console_.report(written.diagnostics, is_last ? Severity::note : Severity::warning);
  if (is_last && !written.summary.rows.empty()) console_.show(written.summary);
  if (is_stream(path)) return;
  console_.note(
      fmt::format("wrote {}; to open it: {}", path, command_that_opens(path, destination_.format)));
}

}  // namespace flamekit::cli
