#include "io/shared_library.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "base/error.h"

namespace flamekit {

SharedLibrary::SharedLibrary(const char* file, std::string_view need, std::string_view cure)
    : need_(need), cure_(cure), handle_(require(dlopen(file, RTLD_NOW))) {}

void* SharedLibrary::find(const char* name) const { return require(dlsym(handle_, name)); }

// The loader puts the input's name before the message of a ContentError.
void* SharedLibrary::require(void* found) const {
  if (found != nullptr) return found;
  throw ContentError(fmt::format("{}, which cannot be loaded ({}); {}", need_, dlerror(), cure_));
}

}  // namespace flamekit
