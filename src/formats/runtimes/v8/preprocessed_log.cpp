#include "formats/runtimes/v8/preprocessed_log.h"

#include "formats/shared/json/json_stream.h"
#include "formats/shared/json/microseconds.h"

namespace flamekit::v8 {
namespace {

class PreprocessedLog {
 public:
  PreprocessedLog(ProfileBuilder& profile, Ticks& ticks) : profile_(profile), ticks_(ticks) {}

  void read(JsonStream& json) {
    json.object([&](std::string_view key) {
      if (key == "code") json.array([&](JsonReader& code) { code_.push_back(read_code(code)); });
      if (key == "ticks") json.array([&](JsonReader& tick) { read_tick(tick); });
    });
  }

 private:
  // Most of the list is symbols that never ran, which get no frame.
  struct Listed {
    StringId name{};
    StringId type{};
    StringId kind{};
    std::optional<TickFrame> frame;
  };

  Listed read_code(JsonReader& json) {
    Listed code;
    json.object([&](std::string_view key) {
      if (json.type() != JsonType::string) return;
      if (key == "name")
        code.name = texts_.intern(json.string());
      else if (key == "type")
        code.type = texts_.intern(json.string());
      else if (key == "kind")
        code.kind = texts_.intern(json.string());
    });
    return code;
  }

  TickFrame make_frame(const Listed& code) {
    const std::string_view type = texts_[code.type];
    const std::string_view name = texts_[code.name];
    if (type == "CPP") return {profile_.symbol_frame({.symbol = name})};
    if (type == "SHARED_LIB") return {profile_.symbol_frame({.module = name})};
    return code_frame(profile_, type == "CODE" ? texts_[code.kind] : type, name);
  }

  TickFrame frame_at(int64_t index) {
    if (index < 0 || index >= std::ssize(code_)) return {};
    Listed& code = code_[static_cast<size_t>(index)];
    if (!code.frame) code.frame = make_frame(code);
    return *code.frame;
  }

  void read_tick(JsonReader& json) {
    Nanoseconds time = kNoTime;
    int64_t state = 0;
    frames_.clear();
    json.object([&](std::string_view key) {
      if (json.take_null()) return;
      if (key == "tm") {
        time = parse_microseconds(json.number());
      } else if (key == "vm") {
        state = json.integer();
      } else if (key == "s") {
        bool is_offset = true;  // each index of code is followed by one
        json.array([&] {
          is_offset = !is_offset;
          if (!is_offset) frames_.push_back(frame_at(json.integer()));
        });
      }
    });
    ticks_.add(time, static_cast<uint64_t>(state), frames_);
  }

  ProfileBuilder& profile_;
  Ticks& ticks_;
  StringTable texts_;
  std::vector<Listed> code_;
  std::vector<TickFrame> frames_;
};

}  // namespace

bool is_preprocessed_log(std::string_view head) {
  constexpr size_t kBytesWithFirstCode = 1024;
  head = head.substr(0, kBytesWithFirstCode);
  return head.starts_with('{') && has_top_level_key(head, "code") &&
         (contains(head, "\"SHARED_LIB\"") || contains(head, "\"CPP\"") ||
          (contains(head, "\"CODE\"") && contains(head, "\"kind\"")));
}

void read_preprocessed_log(ReadContext& context, Ticks& ticks) {
  JsonStream json(context.input, context.options.block_bytes);
  context.salvage([&] { PreprocessedLog(context.profile, ticks).read(json); });
}

}  // namespace flamekit::v8
