#include "formats/interchange/otlp/framing.h"

#include "formats/interchange/otlp/json_codec.h"
#include "formats/interchange/otlp/outline.h"
#include "formats/interchange/otlp/release.h"

namespace flamekit::otlp {
namespace {

constexpr Reason kOtherSignals{Severity::note, "other-signals",
                               "passed over traces, metrics or logs between the profiles", ""};

// The tags and sizes of protobuf can spell a line end, a brace and a quote. But no key of JSON
// starts with a line end.
bool is_json(std::string_view bytes) {
  return bytes.starts_with('{') || (starts_like_json(bytes) && !bytes.starts_with("\n{\n\"\n"));
}

bool starts_string_table(std::string_view dictionary) {
  std::optional<std::string_view> first;
  any_field(dictionary, kStringsField, [&](std::string_view text) {
    first = text;
    return true;
  });
  return first == "";
}

// Protobuf would merge messages that follow one another, but each has indices of its own. A second
// string table gives them away. Writers put the dictionary either first or last.
size_t size_of_first_message(std::string_view bytes) {
  std::optional<size_t> dictionary_end;
  bool has_strings = false;
  try {
    const bool is_dictionary_first = protobuf::first_field_number(bytes) == kDictionaryField;
    FieldCursor fields(bytes);
    for (size_t start = 0; const auto field = fields.next();) {
      const size_t end = bytes.size() - fields.rest().size();
      if (field->number == kDictionaryField) {
        if (starts_string_table(field->bytes) && std::exchange(has_strings, true)) {
          return is_dictionary_first ? start : *dictionary_end;
        }
        dictionary_end = end;
      }
      start = end;
    }
    // A last message that is cut off before its dictionary must not borrow the one before.
    if (!is_dictionary_first && fields.has_met_cut() && has_strings) return *dictionary_end;
  } catch (const protobuf::Malformed&) {
    // The decoder reports it.
  }
  return bytes.size();
}

class MessageSplitter {
 public:
  MessageSplitter(ReadContext& context, const MessageVisitor& visit)
      : context_(context), visit_(visit) {}

  void read_file(std::string_view bytes) {
    if (!leading_size(bytes)) return read_bare(bytes, 0);
    ByteReader file(bytes, 0, std::endian::big);
    context_.salvage([&] {
      while (!file.empty()) {
        if (file.size() >= kSizeBytes && !leading_size(file.rest()))
          file.fail("expected the size of a message");
        const auto size = file.read<uint32_t>();
        const uint64_t offset = file.offset();
        const std::string_view content = file.bytes(std::min<size_t>(size, file.size()));
        starts_like_wrapping(content) ? read_packed(content, offset) : read_bare(content, offset);
        if (content.size() < size && !context_.diagnostics.has(kCutOff))
          throw Damage::cut_off(file.offset());
      }
    });
  }

 private:
  void read_packed(std::string_view packed, uint64_t offset) {
    const Limits& limits = context_.input.limits();
    Input input = Input::from_bytes(std::string(packed), context_.input.name(), limits);
    const std::string content = input.read_all();
    limits.check_unpacked(offset + packed.size(), unpacked_bytes_ += content.size());
    if (const auto fault = input.fault()) {
      context_.diagnostics.report(kDamaged, Place::byte(offset + fault->offset), fault->cause);
    }
    read_bare(content, offset);
  }

  void read_bare(std::string_view bytes, uint64_t offset) {
    if (is_json(bytes)) return read_json(bytes, offset);
    while (!bytes.empty()) {
      const size_t size = size_of_first_message(bytes);
      read_protobuf(bytes.substr(0, size), offset);
      bytes.remove_prefix(size);
      offset += size;
    }
  }

  void read_protobuf(std::string_view bytes, uint64_t offset) {
    const Release release = find_release(bytes);
    if (release == Release::before_1_8) refuse_old_release(offset);
    ProfilesData data;
    context_.salvage([&] { decode_protobuf(bytes, offset, release, data); });
    visit_(data, Place::byte(offset));
  }

  // After damage, it goes on at the next line that starts a message.
  void read_json(std::string_view text, uint64_t offset) {
    for (JsonReader json(text, offset); !json.at_end();) {
      const uint64_t start = json.offset();
      ProfilesData data;
      JsonFindings findings;
      const bool is_whole = context_.salvage([&] { decode_json(json, data, findings); });
      if (findings.is_before_1_8) refuse_old_release(start);
      if (findings.has_other_signals)
        context_.diagnostics.report(kOtherSignals, Place::byte(start));
      visit_(data, Place::byte(start));
      if (is_whole) continue;
      const size_t next = text.find("\n{\"", start - offset);
      if (next == kNotFound) return;
      json = JsonReader(text.substr(next), offset + next);
    }
  }

  [[noreturn]] void refuse_old_release(uint64_t offset) const {
    context_.fail(Place::byte(offset),
                  "these OpenTelemetry profiles have the layout of opentelemetry-proto 1.7 or "
                  "earlier, without a table of stacks; flamekit reads 1.8 and later, so update "
                  "the profiler or Collector that wrote them");
  }

  ReadContext& context_;
  const MessageVisitor& visit_;
  uint64_t unpacked_bytes_ = 0;
};

}  // namespace

std::optional<uint32_t> leading_size(std::string_view bytes) {
  if (bytes.size() < kSizeBytes || static_cast<uint8_t>(bytes.front()) >= '\t') return std::nullopt;
  return ByteReader(bytes, 0, std::endian::big).read<uint32_t>();
}

void for_each_message(ReadContext& context, const MessageVisitor& visit) {
  MessageSplitter(context, visit).read_file(context.input.read_all());
}

}  // namespace flamekit::otlp
