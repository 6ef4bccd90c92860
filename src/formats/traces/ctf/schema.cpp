#include "formats/traces/ctf/schema.h"

#include <fmt/format.h>

namespace flamekit::ctf {
namespace {

// The enumerations follow TagKind and FrameKind.
constexpr std::string_view kTypes = R"(
typealias integer { size = 8; align = 8; signed = false; } := u8;
typealias integer { size = 32; align = 8; signed = false; } := u32;
typealias integer { size = 64; align = 8; signed = false; } := u64;
typealias integer { size = 64; align = 8; signed = true; } := i64;
typealias integer { size = 64; align = 8; signed = false; base = 16; } := x64;
typealias integer { size = 64; align = 8; signed = false; map = clock.profile.value; } := moment;
typealias floating_point { exp_dig = 11; mant_dig = 53; align = 8; } := f64;
typealias enum : u8 { "user", "kernel", "jit", "waker", "group" } := frame_kind;
typealias enum : u8 { "text", "integer", "real", "boolean", "json" } := tag_kind;
typealias struct { string name; string value; string unit; tag_kind kind; } := tag;

trace {
  major = 1;
  minor = 8;
  byte_order = le;
  packet.header := struct { u32 magic; };
};

stream {
  packet.context := struct {
    moment timestamp_begin;
    moment timestamp_end;
    u64 content_size;
    u64 packet_size;
  };
  event.header := struct { u8 id; moment timestamp; };
  event.context := struct { i64 vpid; i64 vtid; };
};
)";

constexpr std::string_view kOccurrence =
    "string name; u32 frame; u32 tag_count; tag tags[tag_count];";

constexpr std::string_view kFrameFields =
    "u32 frame; string name; string file; u32 first_line; u32 line; x64 address; frame_kind kind;\n"
    "    u8 is_inlined; string module; string build_id; x64 start; x64 end; x64 file_offset;";

constexpr std::string_view kPayloads[] = {
    "string remark; string metric; string unit;",
    "string name; string process_name; u8 is_async;",
    kFrameFields,
    kOccurrence,
    "string name;",
    kOccurrence,
    "string name; string series; string unit; f64 value; string exact_value;",
};
static_assert(std::size(kPayloads) == std::size(kOwnEventNames));

}  // namespace

std::string own_metadata(int64_t origin_seconds) {
  std::string text = fmt::format(
      "{}\nclock {{\n  name = profile;\n  freq = 1000000000;\n  offset_s = {};\n}};\n{}",
      kOwnSignature, origin_seconds, kTypes);
  for (size_t id = 0; id < std::size(kPayloads); ++id) {
    text += fmt::format(
        "\nevent {{\n  name = \"{}{}\";\n  id = {};\n  fields := struct {{\n    {}\n  }};\n}};\n",
        kOwnPrefix, kOwnEventNames[id], id, kPayloads[id]);
  }
  return text;
}

}  // namespace flamekit::ctf
