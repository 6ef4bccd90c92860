// What several test files share.
#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string>
#include <string_view>

#include "pipeline/write.h"

namespace flamekit {

inline std::ostream& operator<<(std::ostream& out, Weight weight) {
  return out << weight.to_string();
}

namespace test {

// A path under tests/.
std::filesystem::path data_path(std::string_view relative);

// Byte for byte. Empty if there is no such file.
std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

// A fresh folder that goes away with all it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::string operator/(std::string_view name) const { return path_ / name; }
  size_t entries() const;

 private:
  std::filesystem::path path_;
};

std::string gzip(std::string_view bytes);
std::string zstd(std::string_view bytes);
std::string xz(std::string_view bytes);

// With a byte-order mark.
std::string utf16_le(std::string_view utf8);
std::string utf16_be(std::string_view utf8);

// The input is named "input".
LoadedProfile load(std::string_view bytes, const LoadOptions& options = {});

// Adds to the profile's diagnostics what the output has to say.
std::string write_as(std::string_view format, LoadedProfile& loaded, const ViewOptions& view = {});

// The message of the Error that `action` throws, or "no error".
std::string error_of(const std::function<void()>& action);

}  // namespace test
}  // namespace flamekit
