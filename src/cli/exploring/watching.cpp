#include "cli/exploring/watching.h"

#include <fmt/format.h>

#include "base/error.h"
#include "cli/exploring/exploring.h"
#include "cli/exploring/live_profile.h"
#include "cli/exploring/recorder_process.h"
#include "io/shell_words.h"

namespace flamekit::cli {
namespace {

using namespace std::chrono_literals;

class Watcher final : public terminal::Recording {
 public:
  Watcher(RecorderProcess& recorder, Watch watch)
      : recorder_(recorder),
        title_(std::move(watch.title)),
        live_(std::move(watch.loading)),
        shows_whole_run_(watch.is_of_heap),  // what a heap holds was mostly allocated long ago
        explorer_(completed(std::move(watch.exploration))) {}

  // One that fails at the start never gets a screen.
  void show(const terminal::Terminal& terminal) {
    while (!has_started_ && goes_on()) std::this_thread::sleep_for(5ms);
    if (!has_started_ || !goes_on()) return;
    terminal::Screen screen(terminal);
    screen.on_suspension([this](bool is_suspended) { recorder_.set_suspended(is_suspended); });
    explorer_.run(screen, [this] { return goes_on(); });
  }

  int await_end() {
    is_leaving_ = true;
    if (!RecorderProcess::was_signalled()) recorder_.stop();
    while (!recorder_.status()) {
      take_glimpses();
      recorder_.pass_on_output();
      std::this_thread::sleep_for(5ms);
    }
    take_glimpses();
    return *recorder_.status();
  }

  // Nothing unless there is one file that can be read again.
  std::optional<std::string> command() {
    if (!saved_ || saved_->path.empty() || !has_shown_samples_) return std::nullopt;
    terminal::CommandSource source{{as_operand(saved_->path)}};
    if (shown_start_ > 0 && saved_->has_times) {
      source.words.insert(
          source.words.end(),
          {"--time", fmt::format("{}ms..{}ms", shown_start_ / 1'000'000,
                                 (shown_start_ + LiveProfile::kRecentTime) / 1'000'000)});
    }
    return terminal::command_for(explorer_.workspace(), source);
  }

 private:
  using Clock = std::chrono::steady_clock;

  terminal::Subject subject_of(LoadedProfile profile) const {
    terminal::Subject subject = subject_for_terminal(std::move(profile), title_);
    subject.is_growing = true;
    return subject;
  }

  terminal::Exploration completed(terminal::Exploration exploration) {
    exploration.subject = subject_of(live_.whole());
    exploration.zoom = "";
    exploration.recording = this;
    return exploration;
  }

  // A paused screen is one that somebody is reading, so it outlasts the recording.
  bool goes_on() {
    const bool has_ended = recorder_.status().has_value();
    take_glimpses();
    if (!is_paused_ && Clock::now() >= next_update_ && read_updates()) update();
    return !RecorderProcess::was_signalled() && (!has_ended || is_paused_);
  }

  void take_glimpses() {
    while (std::optional<Glimpse> glimpse = recorder_.glimpses().take()) {
      has_started_ = true;
      progress_ = glimpse->progress;
      if (glimpse->kind >= Glimpse::Kind::saved_file) {
        saved_ = {glimpse->content, glimpse->kind == Glimpse::Kind::saved_timeline};
      } else if (glimpse->kind != Glimpse::Kind::progress && !is_leaving_) {
        unread_.push_back(*std::move(glimpse));
      }
    }
  }

  // Only whole updates, so that no row counts both as settled and as open.
  bool read_updates() {
    size_t count = unread_.size();
    while (count > 0 && unread_[count - 1].kind != Glimpse::Kind::open_rows) --count;
    for (size_t left = count; left > 0; --left) {
      live_.add(std::move(unread_.front()));
      unread_.pop_front();
    }
    return count > 0;
  }

  // A long run takes long to add up. The keys and the program come first, so it is done less often.
  void update() {
    constexpr int kPauseForEachEffort = 10;
    const Clock::time_point start = Clock::now();
    LoadedProfile profile = shows_whole_run_ ? live_.whole() : live_.recent();
    has_shown_samples_ = has_shown_samples_ || !profile.profile.is_empty();
    shown_start_ = shows_whole_run_ ? 0 : live_.start_of_recent();
    explorer_.workspace().replace(subject_of(std::move(profile)));
    next_update_ = Clock::now() + kPauseForEachEffort * (Clock::now() - start);
  }

  std::string progress() const override {
    const auto seconds =
        std::chrono::duration_cast<std::chrono::seconds>(progress_.elapsed).count();
    std::string text = fmt::format("{}:{:02}", seconds / 60, seconds % 60);
    if (progress_.lost > 0) text += fmt::format(", {} lost", progress_.lost);
    return saved_ ? text + ", ended" : text;
  }

  std::string span() const override {
    if (shows_whole_run_) return "whole run";
    return fmt::format("last {} s", LiveProfile::kRecentTime / 1'000'000'000);
  }

  bool is_paused() const override { return is_paused_; }
  void toggle_pause() override { is_paused_ = !is_paused_; }

  void toggle_span() override {
    shows_whole_run_ = !shows_whole_run_;
    update();
  }

  std::string latest_output() const override { return recorder_.latest_output(); }
  void type_line(std::string_view line) override { recorder_.type(std::string(line) + "\n"); }

  RecorderProcess& recorder_;
  std::string title_;
  LiveProfile live_;
  bool shows_whole_run_;
  terminal::Explorer explorer_;

  RecordProgress progress_;
  bool has_started_ = false;
  std::deque<Glimpse> unread_;
  bool has_shown_samples_ = false;
  bool is_paused_ = false;
  bool is_leaving_ = false;
  Clock::time_point next_update_;
  Nanoseconds shown_start_ = 0;
  std::optional<SavedFile> saved_;
};

int watch_recorder(RecorderProcess& recorder, const terminal::Terminal& terminal, Watch watch,
                   Console& console) {
  Watcher watcher(recorder, std::move(watch));
  try {
    watcher.show(terminal);
  } catch (const std::exception& error) {
    console.error(fmt::format("the screen has failed, so the recording ends: {}", error.what()));
  }
  const int status = watcher.await_end();
  if (const uint64_t lost = recorder.pass_on_last_output(); lost > 0) {
    console.warning(fmt::format(
        "{} bytes of the command's output found no room in {}; redirect it, or set TMPDIR", lost,
        temporary_folder()));
  }
  if (const std::optional<std::string> command = watcher.command())
    console.note("for the last view: " + *command);
  return status;
}

}  // namespace

std::variant<int, GlimpseSender> go_live(const Recorder& recorder, Watch watch, Console& console) {
  if (!recorder.is_sampler()) {
    throw UsageError(fmt::format(
        "--live cannot be had with {}, which gives its samples only at the end", recorder.name));
  }
  const terminal::Terminal terminal = terminal::open_terminal("--live");
  auto side = RecorderProcess::split_off(terminal.file);
  if (auto* watcher = std::get_if<GlimpseSender>(&side)) return std::move(*watcher);
  return watch_recorder(*std::get<0>(side), terminal, std::move(watch), console);
}

}  // namespace flamekit::cli
