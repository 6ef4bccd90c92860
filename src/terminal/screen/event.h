// What the user does: a key or a click.
#pragma once

#include <cstdint>

namespace flamekit::terminal {

// A character, or one of those below, which lie past all characters.
using Key = char32_t;

namespace keys {
constexpr Key control(char letter) { return static_cast<Key>(letter) & 0x1f; }

inline constexpr Key kTab = '\t';
inline constexpr Key kEnter = '\n';
inline constexpr Key kEscape = 0x1b;
inline constexpr Key kBackspace = 0x7f;

inline constexpr Key kUp = 0x110000;
inline constexpr Key kDown = kUp + 1;
inline constexpr Key kLeft = kUp + 2;
inline constexpr Key kRight = kUp + 3;
inline constexpr Key kPageUp = kUp + 4;
inline constexpr Key kPageDown = kUp + 5;
inline constexpr Key kHome = kUp + 6;
inline constexpr Key kEnd = kUp + 7;
inline constexpr Key kBackTab = kUp + 8;
inline constexpr Key kAltLeft = kUp + 9;
inline constexpr Key kAltR = kUp + 10;

inline constexpr Key kClick = kUp + 11;
inline constexpr Key kRightClick = kUp + 12;
inline constexpr Key kWheelUp = kUp + 13;
inline constexpr Key kWheelDown = kUp + 14;

inline constexpr Key kRedraw = kUp + 15;  // the size has changed, or the screen was away
inline constexpr Key kHangUp = kUp + 16;  // the terminal has gone

constexpr bool is_character(Key key) { return key >= ' ' && key != kBackspace && key < kUp; }
}  // namespace keys

struct Event {
  Key key = 0;
  int x = 0;  // of the mouse
  int y = 0;
};

}  // namespace flamekit::terminal
