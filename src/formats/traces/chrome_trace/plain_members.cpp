#include "formats/traces/chrome_trace/plain_members.h"

namespace flamekit::chrome_trace {
namespace {

// A member's key and number fit in this, with all that is read past them.
constexpr ptrdiff_t kSlack = 64;

bool ends_value(char c) { return c == ',' || c == '}'; }

// How many digits stand here, up to 16.
int count_digits(const char* at) {
  const Bytes16 bytes = bytes_at(at);
  return std::countr_one(bits_of((bytes >= '0') & (bytes <= '9')));
}

// The value of one to eight digits. Each step joins neighbouring groups of them.
uint64_t value_of_few_digits(const char* at, int count) {
  uint64_t groups = (eight_bytes_at(at) << (64 - 8 * count)) & 0x0f0f'0f0f'0f0f'0f0f;
  groups = (groups * 10 + (groups >> 8)) & 0x00ff'00ff'00ff'00ff;
  groups = (groups * 100 + (groups >> 16)) & 0x0000'ffff'0000'ffff;
  return (groups * 10'000 + (groups >> 32)) & 0xffff'ffff;
}

int64_t value_of_digits(const char* at, int count) {
  if (count <= 8) return static_cast<int64_t>(value_of_few_digits(at, count));
  return static_cast<int64_t>(value_of_few_digits(at, count - 8) * 100'000'000 +
                              value_of_few_digits(at + count - 8, 8));
}

// Each of these returns where the value ends. If it is not plain, they return null and change
// nothing.

const char* read_plain(const char* at, const char* /*end*/, TaskId& task) {
  const int digits = count_digits(at);
  if (digits == 0 || !ends_value(at[digits])) return nullptr;
  task = {value_of_digits(at, digits)};
  return at + digits;
}

const char* read_plain(const char* at, const char* /*end*/, Nanoseconds& time) {
  constexpr int64_t kMostMicroseconds = INT64_MAX / 1000 - 1;
  constexpr int64_t kNanosecondsOfPlace[] = {0, 100, 10, 1};
  const int digits = count_digits(at);
  if (digits == 0) return nullptr;
  const int64_t whole = value_of_digits(at, digits);
  at += digits;
  int64_t fraction = 0;
  if (*at == '.') {
    const int places = count_digits(++at);
    if (places == 0 || places > 3) return nullptr;
    fraction = value_of_digits(at, places) * kNanosecondsOfPlace[places];
    at += places;
  }
  if (whole > kMostMicroseconds || !ends_value(*at)) return nullptr;
  time = whole * 1000 + fraction;
  return at;
}

const char* read_plain(const char* at, const char* end, std::string_view& text) {
  if (*at++ != '"') return nullptr;
  const char* const stop = find_string_stop(at, end);
  if (stop == end || *stop != '"') return nullptr;
  text = {at, stop};
  return stop + 1;
}

const char* read_plain(const char* at, const char* /*end*/, char& phase) {
  if (at[0] != '"' || !is_letter(at[1]) || at[2] != '"') return nullptr;
  phase = at[1];
  return at + 3;
}

struct EmptyObject {};

const char* read_plain(const char* at, const char* /*end*/, EmptyObject /*object*/) {
  return at[0] == '{' && at[1] == '}' ? at + 2 : nullptr;
}

// The first four bytes of a key, with its opening quote, as they lie in memory.
constexpr uint32_t start_of(std::string_view key) {
  uint32_t word = 0;
  for (size_t i = 4; i-- > 0;) word = word << 8 | static_cast<uint8_t>(key[i]);
  return word;
}

// Each branch knows the length of its key, so the processor can run ahead without counting it.
const char* read_plain_member(const char* at, const char* end, Event& event) {
  if (end - at < kSlack) return nullptr;
  if (*at == ' ') ++at;  // as Python writes it
  const auto read = [&](std::string_view key, auto&& value) -> const char* {
    if (std::memcmp(at, key.data(), key.size()) != 0) return nullptr;
    at += key.size();
    if (*at == ' ') [[unlikely]] {
      ++at;
    }
    return read_plain(at, end, value);
  };
  switch (static_cast<uint32_t>(eight_bytes_at(at))) {
    case start_of(R"("ph")"): return read(R"("ph":)", event.phase);
    case start_of(R"("ts")"): return read(R"("ts":)", event.time);
    case start_of(R"("dur)"): return read(R"("dur":)", event.duration);
    case start_of(R"("pid)"): return read(R"("pid":)", event.pid);
    case start_of(R"("tid)"): return read(R"("tid":)", event.tid);
    case start_of(R"("nam)"): return read(R"("name":)", event.name);
    case start_of(R"("cat)"): return read(R"("cat":)", event.category);
    case start_of(R"("arg)"): return read(R"("args":)", EmptyObject());
    // These are common, and of no use.
    case start_of(R"("tts)"): return read(R"("tts":)", Nanoseconds());
    case start_of(R"("tdu)"): return read(R"("tdur":)", Nanoseconds());
    case start_of(R"("s":)"): return read(R"("s":)", char());
    default: return nullptr;
  }
}

}  // namespace

// As one function, it keeps its place in a register.
[[gnu::flatten]] bool read_plain_members(JsonReader& json, Event& event) {
  const std::string_view text = json.rest();
  const char* const end = text.data() + text.size();
  const char* done = nullptr;
  for (const char* at = text.data(); (at = read_plain_member(at, end, event)) != nullptr; ++at) {
    done = at;
    if (at == end || *at != ',') break;
  }
  if (done != nullptr) json.advance_to(done);
  return done != nullptr;
}

}  // namespace flamekit::chrome_trace
