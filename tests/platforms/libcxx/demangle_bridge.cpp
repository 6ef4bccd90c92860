// Built with libstdc++, as LLVM's demangler is, so that a build with libc++ can call it.
#include <llvm/Demangle/Demangle.h>

#include <cstring>

extern "C" char* demangle_to_malloc(const char* symbol) {
  return strdup(llvm::demangle(symbol).c_str());
}
