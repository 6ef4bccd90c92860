// The text of the source files that a profile names.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_status.h"

namespace flamekit {

struct SourceOptions {
  bool embeds = false;  // a profile may name any file, so its text is never written unasked
  std::string root;     // where the sources lie on this machine

  std::optional<Date> profile_date;  // when it was saved, if that is known
};

// With a `root`, only files under it are read: the one that has the longest end of `path`. Empty if
// there is none.
std::string read_source_file(std::string_view path, const std::string& root);

// The lines of such files, each of which is read once.
class SourceTexts {
 public:
  // Unless the options embed, no file has any.
  explicit SourceTexts(SourceOptions options) : options_(std::move(options)) {}

  // With spaces for tabs. The first is line 1.
  std::span<const std::string> lines(std::string_view file);
  std::string_view line(std::string_view file, uint32_t number);

  // A sentence on why it has no lines, or may have other ones by now. Empty if all is well.
  std::string doubt_about(std::string_view file);

 private:
  struct Text {
    std::vector<std::string> lines;
    bool is_newer_than_profile = false;
  };

  const Text& text_of(std::string_view file);

  SourceOptions options_;
  std::map<std::string, Text, std::less<>> files_;
};

}  // namespace flamekit
