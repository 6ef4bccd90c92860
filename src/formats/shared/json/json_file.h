// A whole input of JSON, for formats whose parts refer to one another and may come in any order.
//
// A small one is held in memory. A large one stays in its file, and each of its objects and arrays
// is read from there when it is asked for. A pipe or compressed input is copied to a file first.
#pragma once

#include <deque>
#include <string>

#include "formats/shared/json/json_stream.h"

namespace flamekit {

class JsonFile {
 public:
  JsonFile(Input& input, size_t window_bytes);
  JsonFile(const JsonFile&) = delete;
  JsonFile& operator=(const JsonFile&) = delete;

  // Nothing if it is too large to be held.
  std::optional<std::string_view> text() const;

  // Only for one that is not held.
  JsonStream stream_from(uint64_t offset) const;

  // A copy that lasts as long as this object.
  std::string_view keep(std::string_view text) { return kept_.emplace_back(text); }

 private:
  const Input& input_;
  size_t window_bytes_;
  const File* file_ = nullptr;
  uint64_t start_ = 0;  // of the JSON in the file
  std::deque<std::string> kept_;
};

}  // namespace flamekit
