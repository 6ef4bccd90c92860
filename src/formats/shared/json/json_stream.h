// Reads JSON of any size through a window that slides over it.
//
// Only objects and arrays may be larger than the window. Whatever else is read is one step, for
// which the window grows if it has to.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>

#include "base/json_reader.h"
#include "base/limits.h"
#include "io/input.h"

namespace flamekit {

class JsonStream {
 public:
  // Fills the buffer unless the text ends first, and says how much it has filled.
  using Fill = std::function<size_t(std::span<char> buffer)>;

  // `offset` is where the text starts in its file.
  JsonStream(Fill fill, uint64_t offset, size_t window_bytes, const Limits& limits);
  JsonStream(Input& input, size_t window_bytes);

  // For text that is all in memory.
  explicit JsonStream(const JsonReader& json) : json_(json.rest(), json.offset()) {}

  JsonStream(JsonStream&&) = default;  // a copy would read the other's window
  JsonStream& operator=(JsonStream&&) = default;

  // Calls `step` with a reader at the current place. If the window ends too soon, it is called
  // again, so it must change nothing until it has read all that it wants.
  template <class Step>
  auto read(Step step) {
    if (json_.rest().size() < least_ahead_) refill(json_.rest());
    for (;;) {
      const std::string_view start = json_.rest();
      try {
        return step(json_);
      } catch (const Damage& damage) {
        if (!damage.is_cut_off() || has_ended()) throw;
      }
      refill(start);
    }
  }

  uint64_t offset() const { return json_.offset(); }
  bool at_end();

  JsonType type() {
    return read([](JsonReader& json) { return json.type(); });
  }
  bool take(char punctuation) {
    return read([=](JsonReader& json) { return json.take(punctuation); });
  }
  void expect(char punctuation, std::string_view noun) {
    read([=](JsonReader& json) { json.expect(punctuation, noun); });
  }

  // Calls `on_member(key)` with the stream at the member's value. One that it leaves is skipped.
  void object(const std::function<void(std::string_view key)>& on_member);

  // Each element is one step.
  template <class Step>
  void array(Step step) {
    expect('[', "an array");
    if (take(']')) return;
    do {
      read(step);
    } while (take(','));
    expect(']', "a comma or the end of an array");
  }

  // Moves past the next value, or to the end if the text ends inside it. Returns the text from the
  // value's start on, which is valid until the next call, unless the value outran the window.
  std::optional<std::string_view> pass_value();

 private:
  bool has_ended() const { return least_ahead_ == 0; }
  uint64_t end_offset() const { return json_.offset() + json_.rest().size(); }
  void move_to_end() { json_ = JsonReader({}, end_offset()); }
  std::string_view pass_scalar();

  // Goes back to `kept`, which is the end of the window, and reads more after it.
  void refill(std::string_view kept);

  JsonReader json_;
  size_t least_ahead_ = 0;  // what a step can count on; zero once the window has the text's end
  Fill fill_;
  size_t window_bytes_ = 0;
  const Limits* limits_ = nullptr;
  std::vector<char> window_;
};

}  // namespace flamekit
