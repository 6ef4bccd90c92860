// The system's ncurses, loaded when a screen is first needed.
#pragma once

// Its macros, such as `move` and `erase`, would break C++'s own library.
#define NCURSES_NOMACROS 1
#define NCURSES_WIDECHAR 1
#include <curses.h>

#include "io/shared_library.h"

namespace flamekit::terminal {

class Curses {
  SharedLibrary library_{FLAMEKIT_NCURSES_FILE, "the terminal's screen needs ncurses 6.1 or later",
                         "install it, as with `apt install libncursesw6`"};

 public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is declared
#define FLAMEKIT_CURSES_FUNCTION(name) \
  decltype(&::name) name = library_.function<decltype(::name)>(#name)
  // NOLINTEND(bugprone-macro-parentheses)
  FLAMEKIT_CURSES_FUNCTION(newterm);
  FLAMEKIT_CURSES_FUNCTION(endwin);
  FLAMEKIT_CURSES_FUNCTION(delscreen);
  FLAMEKIT_CURSES_FUNCTION(tigetstr);
  FLAMEKIT_CURSES_FUNCTION(tigetnum);
  FLAMEKIT_CURSES_FUNCTION(cbreak);
  FLAMEKIT_CURSES_FUNCTION(noecho);
  FLAMEKIT_CURSES_FUNCTION(curs_set);
  FLAMEKIT_CURSES_FUNCTION(typeahead);
  FLAMEKIT_CURSES_FUNCTION(set_escdelay);
  FLAMEKIT_CURSES_FUNCTION(keypad);
  FLAMEKIT_CURSES_FUNCTION(keyname);
  FLAMEKIT_CURSES_FUNCTION(nodelay);
  FLAMEKIT_CURSES_FUNCTION(wget_wch);
  FLAMEKIT_CURSES_FUNCTION(unget_wch);
  FLAMEKIT_CURSES_FUNCTION(mousemask);
  FLAMEKIT_CURSES_FUNCTION(mouseinterval);
  FLAMEKIT_CURSES_FUNCTION(getmouse);
  FLAMEKIT_CURSES_FUNCTION(start_color);
  FLAMEKIT_CURSES_FUNCTION(use_default_colors);
  FLAMEKIT_CURSES_FUNCTION(alloc_pair);
  FLAMEKIT_CURSES_FUNCTION(getmaxx);
  FLAMEKIT_CURSES_FUNCTION(getmaxy);
  FLAMEKIT_CURSES_FUNCTION(setcchar);
  FLAMEKIT_CURSES_FUNCTION(werase);
  FLAMEKIT_CURSES_FUNCTION(mvwadd_wch);
  FLAMEKIT_CURSES_FUNCTION(clearok);
  FLAMEKIT_CURSES_FUNCTION(wrefresh);
#undef FLAMEKIT_CURSES_FUNCTION

  // Declared only in term.h, whose macros take words such as `lines` and `columns`.
  int (*setupterm)(const char*, int,
                   int*) = library_.function<int(const char*, int, int*)>("setupterm");
  void* (*set_curterm)(void*) = library_.function<void*(void*)>("set_curterm");
  int (*del_curterm)(void*) = library_.function<int(void*)>("del_curterm");

  WINDOW* const* window = library_.function<WINDOW* const>("stdscr");
};

inline const Curses& curses() {
  static const Curses library;
  return library;
}

}  // namespace flamekit::terminal
