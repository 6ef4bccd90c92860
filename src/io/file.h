// An owned file descriptor whose failures are Errors that name the file and a cure.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace flamekit {

// The path that means standard input or standard output.
inline constexpr std::string_view kStandardStream = "-";
inline constexpr std::string_view kStandardInputName = "standard input";

// TMPDIR, or else /tmp.
std::string temporary_folder();

class File {
 public:
  File() = default;
  File(int descriptor, std::string name) : descriptor_(descriptor), name_(std::move(name)) {}
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  static File open_for_reading(const std::string& path);
  static File standard_output();

  // For reading and writing. It has no path, so it goes away when it is closed.
  static File temporary(std::string name, const std::string& folder = temporary_folder());

  int descriptor() const { return descriptor_; }
  const std::string& name() const { return name_; }

  // Known only for regular files.
  std::optional<uint64_t> size() const;

  // Less than `size` bytes only where the file ends.
  std::string read_at(uint64_t offset, uint64_t size) const;
  size_t read_at(uint64_t offset, std::span<char> buffer) const;

  // Returns 0 at the end.
  size_t read(std::span<char> buffer);
  std::string read_to_end();
  void write(std::string_view bytes);
  void rewind();

  // Some file systems report a failed write only here.
  void close();

 private:
  int descriptor_ = -1;
  std::string name_;
};

// Throws for the current `errno`: "NAME: cannot ACTION: cause; cure".
[[noreturn]] void throw_system_error(std::string_view name, std::string_view action);

}  // namespace flamekit
