#include "console/console.h"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "io/file.h"
#include "render/captions.h"

namespace flamekit {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kEraseLine = "\r\x1b[K";

// There is nowhere to report a failure to write a message.
void write_to_stderr(std::string_view text) {
  (void)std::fwrite(text.data(), 1, text.size(), stderr);
}

// How a recording was made is said when it is made. Its file keeps these for `flamekit info`.
bool was_said_when_recording(const Diagnostic& entry) {
  constexpr std::string_view kCodes[] = {"cpu-clock", "user-only", "frequency-limit", "ptrace"};
  return entry.is_from_earlier_run && std::ranges::count(kCodes, entry.reason.code) > 0;
}

size_t width_of(int terminal) {
  winsize size{};
  return ioctl(terminal, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(std::string program)
    : program_(std::move(program)),
      is_terminal_(isatty(STDERR_FILENO) != 0 && environment("TERM") != "dumb"),
      uses_color_(is_terminal_ && environment("NO_COLOR").empty()),
      next_progress_(std::chrono::steady_clock::now() + 500ms) {}

void Console::print(std::string_view label, std::string_view color, std::string_view message) {
  clear_progress();
  const std::string heading =
      uses_color_ ? fmt::format("\x1b[1;{}m{}:\x1b[0m", color, label) : fmt::format("{}:", label);
  write_to_stderr(fmt::format("{}{}: {} {}\n", always_erases_ ? kEraseLine : "", program_, heading,
                              printable(message)));
}

void Console::error(std::string_view message) { print("error", "31", message); }

void Console::warning(std::string_view message) {
  if (!is_quiet_) print("warning", "33", message);
}

void Console::note(std::string_view message) {
  if (!is_quiet_) print("note", "36", message);
}

void Console::report(const Diagnostics& diagnostics, Severity least) {
  for (const Diagnostic& entry : diagnostics.entries()) {
    if (entry.reason.severity < least || was_said_when_recording(entry)) continue;
    entry.reason.severity == Severity::note ? note(entry.message()) : warning(entry.message());
  }
}

void Console::show(const Report& table) {
  if (is_quiet_) return;
  clear_progress();
  write_to_stderr(as_text(table, {width_of(STDERR_FILENO), uses_color_}));
}

void Console::show_progress(const std::function<std::string()>& make_line) {
  const auto now = std::chrono::steady_clock::now();
  if (!is_terminal_ || is_quiet_ || now < next_progress_) return;
  next_progress_ = now + 100ms;
  shows_progress_ = true;
  // A line that wraps could not be erased.
  const size_t room = std::max<size_t>(width_of(STDERR_FILENO), 2) - 1;
  write_to_stderr(fmt::format("{}{}", kEraseLine, cut_to_width(printable(make_line()), room)));
}

ProgressCallback Console::progress() {
  if (!is_terminal_ || is_quiet_) return {};
  return [this](std::string_view name, uint64_t done, std::optional<uint64_t> total) {
    show_progress([&] {
      return fmt::format("Reading {}: {}{}", base_name(name), describe_bytes(done),
                         total ? " of " + describe_bytes(*total) : "");
    });
  };
}

void Console::clear_progress() {
  if (!std::exchange(shows_progress_, false)) return;
  write_to_stderr(kEraseLine);
  next_progress_ = {};  // the next stage's line may follow at once
}

std::string_view environment(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<TerminalStyle> output_terminal() {
  if (isatty(STDOUT_FILENO) == 0) return std::nullopt;
  return TerminalStyle{width_of(STDOUT_FILENO),
                       environment("TERM") != "dumb" && environment("NO_COLOR").empty()};
}

void print_result(std::string_view text) {
  File output = File::standard_output();
  output.write(text);
  output.close();
}

}  // namespace flamekit
