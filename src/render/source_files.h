// The text of the source files that a profile names.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

struct SourceOptions {
  bool embeds = false;  // a profile may name any file, so its text is never written unasked
  std::string root;     // where the sources lie on this machine
};

// With a `root`, only files under it are read: the one that has the longest end of `path`. Empty if
// there is none.
std::string read_source_file(std::string_view path, const std::string& root);

}  // namespace flamekit
