// One input, with its compression and text encoding already undone.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/limits.h"
#include "io/file.h"
#include "io/source.h"

namespace flamekit {

// Told how many of a file's own bytes have been read. Calls never overlap.
using ProgressCallback =
    std::function<void(std::string_view name, uint64_t done, std::optional<uint64_t> total)>;

class Input {
 public:
  // "-" is standard input.
  static Input open(const std::string& path, ProgressCallback progress = {},
                    const Limits& limits = {});
  static Input from_bytes(std::string bytes, std::string name, const Limits& limits = {});

  Input(std::unique_ptr<Source> source, std::string name, const Limits& limits = {});

  // A file in this zip, which `source` unpacks. The limits hold for the two together.
  Input member(std::unique_ptr<Source> source, std::string name) const;

  const std::string& name() const { return name_; }
  const Limits& limits() const { return limits_; }

  // What was undone, outermost first: "gzip", "UTF-16".
  const std::vector<std::string_view>& wrappings() const { return wrappings_; }

  // The start of the content, for recognising it. Text that is not one JSON document ends with a
  // whole line if it has one. Valid until the next call.
  std::string_view head();

  // Up to `size` bytes from the start, which stay to be read. Valid until the next call.
  std::string_view peek(size_t size) { return source_->peek(size).substr(0, size); }

  // From here on, each no-break space reads as a space.
  void blank_no_break_spaces();

  // Fills `buffer` unless the content ends first.
  size_t read(std::span<char> buffer);
  std::string read_all();

  // For a reader whose last `held` bytes are not yet one whole record: the size to which its buffer
  // may grow, at most `wanted`. Throws at the limit.
  size_t room_for_record(size_t held, size_t wanted) const;

  // The content, for a format that is read by offsets. What is left of a pipe or of compressed
  // input is first copied to a temporary file. `read` goes on from `position()` in that file.
  const File& as_file();
  uint64_t position() const { return source_->position(); }

  // Throws if the content, which is a zip, may not unpack to so much. Call `as_file` first.
  void check_unpacked(uint64_t bytes) const { limits_.check_unpacked(stored_bytes_, bytes); }

  // Set once the end is reached, if that came early. The last record is then suspect.
  std::optional<StreamFault> fault() const {
    return copied_fault_ ? copied_fault_ : source_->fault();
  }

 private:
  Input(std::unique_ptr<Source> source, std::string name, const Limits& limits,
        uint64_t stored_bytes);

  void unpack();
  void wrap(std::string_view wrapping, std::unique_ptr<Source> source);

  std::unique_ptr<PeekableSource> source_;
  std::string name_;
  Limits limits_;
  std::vector<std::string_view> wrappings_;
  const File* file_ = nullptr;  // in `source_`, if its bytes are the content
  std::optional<StreamFault> copied_fault_;
  const PeekableSource* outermost_;  // in `source_`, until `as_file` makes a copy
  uint64_t stored_bytes_;            // at most; of the file that all this was unpacked from
  bool blanks_no_break_spaces_ = false;
};

// True if a file that starts like this would be unpacked or decoded, not read as it stands.
bool starts_like_wrapping(std::string_view bytes);

}  // namespace flamekit
