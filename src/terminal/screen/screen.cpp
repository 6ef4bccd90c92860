#include "terminal/screen/screen.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwchar>

#include "base/error.h"
#include "base/unicode.h"
#include "console/console.h"
#include "terminal/screen/curses.h"
#include "terminal/screen/palette.h"

namespace flamekit::terminal {
namespace {

// Without the pauses, such as `$<2>`, that a description may ask for.
std::string capability(const char* name) {
  const char* const found = curses().tigetstr(name);
  std::string codes = found != nullptr && reinterpret_cast<intptr_t>(found) != -1 ? found : "";
  return codes.substr(0, codes.find("$<"));
}

std::string undoing_codes() {
  const std::string mouse_off = capability("kmous").empty() ? "" : "\x1b[?1006;1000l";
  return mouse_off + capability("sgr0") + capability("cnorm") + capability("rmkx") +
         capability("rmcup");
}

// All that flamekit prints is UTF-8, but over ssh the locale is often one that is not installed.
void use_utf8() {
  for (const char* name : {"C.UTF-8", "UTF-8", "en_US.UTF-8", ""}) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread uses the locale
    if (std::setlocale(LC_CTYPE, name) != nullptr) return;
  }
}

struct Description {
  bool can_move_cursor;
  std::string undoing_codes;
};

std::optional<Description> describe_kind(const std::string& kind, int descriptor) {
  int trouble = 0;
  if (curses().setupterm(kind.c_str(), descriptor, &trouble) != OK) return std::nullopt;
  Description description{!capability("cup").empty(), undoing_codes()};
  curses().del_curterm(curses().set_curterm(nullptr));
  return description;
}

std::optional<Key> key_of_code(int code) {
  constexpr std::pair<int, Key> kKeys[] = {{KEY_UP, keys::kUp},
                                           {KEY_DOWN, keys::kDown},
                                           {KEY_LEFT, keys::kLeft},
                                           {KEY_RIGHT, keys::kRight},
                                           {KEY_PPAGE, keys::kPageUp},
                                           {KEY_NPAGE, keys::kPageDown},
                                           {KEY_HOME, keys::kHome},
                                           {KEY_END, keys::kEnd},
                                           {KEY_BTAB, keys::kBackTab},
                                           {KEY_ENTER, keys::kEnter},
                                           {KEY_RESIZE, keys::kRedraw},
                                           {KEY_BACKSPACE, keys::kBackspace},
                                           {KEY_F(1), '?'}};
  for (const auto& [known, key] : kKeys) {
    if (known == code) return key;
  }
  const char* const name = curses().keyname(code);
  if (name != nullptr && std::string_view(name) == "kLFT3") return keys::kAltLeft;
  return std::nullopt;
}

constexpr std::pair<mmask_t, Key> kButtons[] = {{BUTTON1_PRESSED, keys::kClick},
                                                {BUTTON3_PRESSED, keys::kRightClick},
                                                {BUTTON4_PRESSED, keys::kWheelUp},
                                                {BUTTON5_PRESSED, keys::kWheelDown}};

// Those that came together are one key to ncurses, which gives the latest first.
void take_mouse_events(std::vector<Event>& latest_first) {
  for (MEVENT mouse{}; curses().getmouse(&mouse) == OK;) {
    for (const auto& [button, key] : kButtons) {
      if ((mouse.bstate & button) != 0) latest_first.push_back({key, mouse.x, mouse.y});
    }
  }
}

// Alt and a key come as Escape and that key.
Key key_after_escape() {
  wint_t next = 0;
  if (curses().wget_wch(*curses().window, &next) != OK) return keys::kEscape;
  if (next == 'r') return keys::kAltR;
  curses().unget_wch(static_cast<wchar_t>(next));
  return keys::kEscape;
}

struct Pen {
  Pen(const Style& style, int colors) {
    const Ink ink = ink_for(style, colors);
    attributes = (ink.is_bold ? A_BOLD : 0) | (ink.is_dim ? A_DIM : 0) |
                 (ink.is_reversed ? A_REVERSE : 0) | (ink.is_underlined ? A_UNDERLINE : 0);
    if (ink.foreground != kDefaultColor)
      pair = static_cast<short>(std::max(curses().alloc_pair(ink.foreground, ink.background), 0));
  }

  attr_t attributes = 0;
  short pair = 0;
};

// A character that is newer than the C library would shift all after it.
void draw_glyph(int x, int y, const Glyph& glyph, const Pen& pen) {
  std::array<wchar_t, 5> text{};
  size_t size = 0;
  for (const char32_t character : glyph.characters) {
    const auto wide = static_cast<wchar_t>(character);
    const bool is_agreed = wcwidth(wide) == column_width(character);
    if (is_agreed || size == 0) text[size++] = is_agreed ? wide : L'?';
  }
  cchar_t cell{};
  curses().setcchar(&cell, text.data(), pen.attributes, pen.pair, nullptr);
  curses().mvwadd_wch(*curses().window, y, x, &cell);
}

}  // namespace

Terminal open_terminal(std::string_view option) {
  const int descriptor = isatty(STDERR_FILENO) != 0 ? STDERR_FILENO : STDOUT_FILENO;
  if (isatty(descriptor) == 0) {
    throw UsageError(fmt::format(
        "{} needs a terminal; with ssh, pass -t, and for a script, use `flamekit top`", option));
  }
  std::string kind(environment("TERM"));
  std::optional<Description> description = describe_kind(kind.empty() ? "dumb" : kind, descriptor);
  // A server often lacks the description of a new terminal, such as kitty or Ghostty. They all
  // speak xterm's language.
  if (!description) description = describe_kind(kind = "xterm-256color", descriptor);
  if (!description || !description->can_move_cursor) {
    throw Error(fmt::format(
        "{} cannot draw on a terminal of the kind '{}'; set TERM to one that this machine knows, "
        "such as xterm-256color",
        option, environment("TERM")));
  }
  return {File(fcntl(descriptor, F_DUPFD_CLOEXEC, 3), "the terminal"), kind,
          description->undoing_codes};
}

Screen::Screen(const Terminal& terminal)
    : terminal_(terminal.file),
      stream_(fdopen(fcntl(terminal_.descriptor(), F_DUPFD_CLOEXEC, 3), "r+"), std::fclose),
      restorer_(terminal_.descriptor(), terminal.undoing_codes) {
  if (!stream_) throw_system_error(terminal_.name(), "read keys from");
  use_utf8();
  // ncurses would believe these, and not follow a resize.
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread reads the environment
  for (const char* name : {"LINES", "COLUMNS"}) unsetenv(name);
  const Curses& api = curses();
  const auto postponed = postpone_fatal_signals();
  Restorer::set_changed(true);
  session_ = api.newterm(terminal.kind.c_str(), stream_.get(), stream_.get());
  if (session_ == nullptr) throw Error("ncurses cannot start; set TERM to xterm-256color");
  api.cbreak();
  api.noecho();
  api.curs_set(0);
  api.typeahead(-1);
  api.set_escdelay(25);
  api.keypad(*api.window, true);
  api.nodelay(*api.window, true);
  api.mouseinterval(0);
  mmask_t buttons = BUTTON1_RELEASED | BUTTON3_RELEASED;
  for (const auto& button : kButtons) buttons |= button.first;
  api.mousemask(buttons, nullptr);
  if (environment("NO_COLOR").empty() && api.start_color() == OK && api.use_default_colors() == OK)
    colors_ = api.tigetnum("colors");
}

Screen::~Screen() {
  leave();
  curses().delscreen(static_cast<SCREEN*>(session_));
}

void Screen::leave() {
  const auto postponed = postpone_fatal_signals();
  if (!std::exchange(is_away_, true)) curses().endwin();
  Restorer::set_changed(false);
}

Canvas Screen::blank_canvas() const {
  const ColorRange range = colors_ >= 256 ? ColorRange::rich
                           : colors_ >= 8 ? ColorRange::basic
                                          : ColorRange::none;
  return {curses().getmaxx(*curses().window), curses().getmaxy(*curses().window), range};
}

void Screen::show(const Canvas& canvas) const {
  if (is_away_) return;
  curses().werase(*curses().window);
  Style style;
  Pen pen(style, colors_);
  for (int y = 0; y < canvas.height(); ++y) {
    for (int x = 0; x < canvas.width(); ++x) {
      const Glyph& glyph = canvas.at(x, y);
      const auto [first, mark, unused_1, unused_2] = glyph.characters;
      if (first == 0 || (first == ' ' && mark == 0 && glyph.style == Style())) continue;
      if (glyph.style != style) pen = Pen(style = glyph.style, colors_);
      draw_glyph(x, y, glyph, pen);
    }
  }
  const auto postponed = postpone_fatal_signals();
  curses().wrefresh(*curses().window);
}

// Returns true if the screen has come back. After `bg`, it stays away until `fg`.
bool Screen::follow_job_control() {
  if (Restorer::take_request_to_suspend()) {
    leave();
    on_suspension_(true);
    Restorer::suspend();
    on_suspension_(false);
  }
  const pid_t owner = tcgetpgrp(terminal_.descriptor());
  if (owner > 0 && owner != getpgrp()) {
    is_away_ = true;
    Restorer::set_changed(false);
    return false;
  }
  if (!Restorer::take_news_of_resuming() && !is_away_) return false;
  const auto postponed = postpone_fatal_signals();
  curses().endwin();  // nothing could be done before SIGSTOP, and this makes ncurses start afresh
  is_away_ = false;
  Restorer::set_changed(true);
  curses().wrefresh(*curses().window);
  return true;
}

std::optional<Event> Screen::take_event() {
  const auto postponed = postpone_fatal_signals();
  wint_t code = 0;
  for (int kind = 0;
       clicks_.empty() && (kind = curses().wget_wch(*curses().window, &code)) != ERR;) {
    if (kind == OK) {
      if (code == keys::control('L')) curses().clearok(*curses().window, true);
      if (code == keys::control('H')) return Event{keys::kBackspace};
      return Event{code == keys::kEscape ? key_after_escape() : static_cast<Key>(code)};
    }
    if (code == KEY_MOUSE) {
      take_mouse_events(clicks_);
    } else if (const std::optional<Key> key = key_of_code(static_cast<int>(code))) {
      return Event{*key};
    }
  }
  if (clicks_.empty()) return std::nullopt;
  const Event earliest = clicks_.back();
  clicks_.pop_back();
  return earliest;
}

std::optional<Event> Screen::read(std::chrono::milliseconds longest) {
  if (follow_job_control()) return Event{keys::kRedraw};
  if (const std::optional<Event> event = is_away_ ? std::nullopt : take_event()) return event;
  pollfd watched{.fd = terminal_.descriptor(), .events = is_away_ ? short{0} : short{POLLIN}};
  poll(&watched, 1, static_cast<int>(longest.count()));
  if ((watched.revents & (POLLHUP | POLLERR)) != 0) return Event{keys::kHangUp};
  if (follow_job_control()) return Event{keys::kRedraw};
  return is_away_ ? std::nullopt : take_event();
}

}  // namespace flamekit::terminal
