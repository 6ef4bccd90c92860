// A library that is loaded when it is first needed, so that it does not slow every other start.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

// It stays loaded until the process ends. Both calls throw Error.
class SharedLibrary {
 public:
  // As in "reading a zip needs libzip" and "install it, or unzip the file first".
  SharedLibrary(const char* file, std::string_view need, std::string_view cure);

  template <class Function>
  Function* function(const char* name) const {
    return reinterpret_cast<Function*>(find(name));
  }

 private:
  void* find(const char* name) const;
  void* require(void* found) const;

  std::string need_;
  std::string cure_;
  void* handle_;
};

}  // namespace flamekit
