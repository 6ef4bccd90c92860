// The .flame files that hold a recording while its output does not. None replaces another file.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace flamekit {

enum class SpareFile : uint8_t { unfinished, whole };

// Makes `STEM.unfinished.flame` or `STEM.whole.flame`, with a number if that is taken, and has
// `write` fill it. If either throws, it tries the current folder and then temporary ones.
// Returns the path, or throws the first failure.
std::string write_spare_file(const std::string& stem, SpareFile kind,
                             const std::function<void(const std::string& path)>& write);

}  // namespace flamekit
