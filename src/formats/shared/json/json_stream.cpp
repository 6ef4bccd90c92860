#include "formats/shared/json/json_stream.h"

#include <algorithm>

namespace flamekit {

JsonStream::JsonStream(Fill fill, uint64_t offset, size_t window_bytes, const Limits& limits)
    : json_({}, offset),
      least_ahead_(1),
      fill_(std::move(fill)),
      window_bytes_(window_bytes),
      limits_(&limits) {}

JsonStream::JsonStream(Input& input, size_t window_bytes)
    : JsonStream(std::bind_front(&Input::read, &input), 0, window_bytes, input.limits()) {}

void JsonStream::refill(std::string_view kept) {
  const uint64_t offset = end_offset() - kept.size();
  limits_->check_record(kept.size(), offset);
  if (!kept.empty()) std::memmove(window_.data(), kept.data(), kept.size());
  // It starts small, because many a stream is opened for one short value.
  constexpr size_t kFirstBytes = 4096;
  const size_t usual = std::min(std::max(kFirstBytes, 4 * window_.size()), window_bytes_);
  window_.resize(std::max({window_.size(), usual, 2 * kept.size()}));
  const size_t size = kept.size() + fill_(std::span(window_).subspan(kept.size()));
  least_ahead_ = size < window_.size() ? 0 : usual / 4 + 1;
  json_ = JsonReader({window_.data(), size}, offset);
}

bool JsonStream::at_end() {
  while (json_.at_end() && !has_ended()) refill({});
  return json_.at_end();
}

void JsonStream::object(const std::function<void(std::string_view key)>& on_member) {
  expect('{', "an object");
  if (take('}')) return;
  do {
    const std::string key = read([](JsonReader& json) { return std::string(json.key()); });
    type();  // passes white space
    const uint64_t value = offset();
    on_member(key);
    if (offset() == value) pass_value();
  } while (take(','));
  expect('}', "a comma or the end of an object");
}

std::string_view JsonStream::pass_scalar() {
  std::string_view text;
  try {
    read([&](JsonReader& json) {
      text = json.rest();
      json.skip();
    });
  } catch (const Damage& damage) {
    if (!damage.is_cut_off()) throw;
    move_to_end();
  }
  return text;
}

std::optional<std::string_view> JsonStream::pass_value() {
  if (const JsonType next = type(); next != JsonType::object && next != JsonType::array) {
    return pass_scalar();
  }
  std::optional text = json_.rest();
  json_.take(text->front());
  size_t depth = 1;
  while ((depth = json_.skip_brackets(depth)) > 0 && !has_ended()) {
    refill(json_.rest());
    text.reset();
  }
  if (depth > 0) move_to_end();
  return text;
}

}  // namespace flamekit
