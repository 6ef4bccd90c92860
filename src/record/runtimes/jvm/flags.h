// A JVM's `-XX:` switches, as they lie in its memory.
#pragma once

#include "record/runtimes/jvm/layout.h"

namespace flamekit::runtimes::jvm {

struct Switch {
  uint64_t address = 0;
  bool is_on = false;
  bool is_default = false;  // neither the user nor the JVM has set it
};

std::optional<Switch> find_switch(const Layout& layout, ProcessMemory& memory,
                                  std::string_view name);

// Every way to pass a flag through the environment makes the JVM print a line, so this writes the
// flag's byte instead. It suits only flags that the JVM reads anew for each use.
bool turn_on(pid_t pid, const Switch& flag);

}  // namespace flamekit::runtimes::jvm
