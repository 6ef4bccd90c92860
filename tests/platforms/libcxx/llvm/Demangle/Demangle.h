// Takes the place of LLVM's header in the build with libc++. demangle_bridge.cpp is the other side.
#pragma once

#include <cstdlib>
#include <memory>
#include <string>

extern "C" char* demangle_to_malloc(const char* symbol);

namespace llvm {

inline std::string demangle(const std::string& symbol) {
  const std::unique_ptr<char, void (*)(void*)> name(demangle_to_malloc(symbol.c_str()), std::free);
  return name.get();
}

}  // namespace llvm
