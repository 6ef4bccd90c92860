#include "formats/traces/fxt/record_writer.h"

#include <utility>

namespace flamekit::fxt {
namespace {

constexpr Reason kLongText{Severity::warning, "text-cut-short",
                           "cut a name or value to the format's 32,000 bytes",
                           "a .flame file keeps all"};

// Events come lane by lane, so one slot serves all threads in turn.
constexpr ThreadRef kThreadSlot = 1;

std::string_view within_size_limit(std::string_view text) {
  constexpr size_t kMostBytes = 32'000;
  if (text.size() <= kMostBytes) return text;
  const auto continues_character = [&](size_t at) { return (text[at] & 0xc0) == 0x80; };
  size_t size = kMostBytes;
  while (size > kMostBytes - 3 && continues_character(size)) --size;
  return text.substr(0, size);
}

}  // namespace

RecordWriter::RecordWriter(Output& output, Diagnostics& diagnostics)
    : output_(output), diagnostics_(diagnostics) {
  append(kMagic);
  output_.write(body_);
  emit(RecordType::metadata,
       metadata_bits::kType(MetadataType::provider_info) |
           metadata_bits::kNameSize(kOwnProvider.size()),
       kOwnProvider);
  start_record();
  append(kNanosecondsPerSecond);
  emit(RecordType::initialization, 0, body_);
}

void RecordWriter::set_thread(int64_t pid, int64_t tid) {
  if (std::exchange(thread_, {pid, tid}) == std::pair(pid, tid)) return;
  start_record();
  append(static_cast<uint64_t>(pid));
  append(static_cast<uint64_t>(tid));
  emit(RecordType::thread, thread_bits::kIndex(kThreadSlot), body_);
}

void RecordWriter::write(const Event& event) {
  start_record();
  uint64_t fields = event_bits::kType(event.type) | event_bits::kThread(kThreadSlot) |
                    event_bits::kArguments(static_cast<uint32_t>(event.arguments.size()));
  fields |= event_bits::kCategory(string_ref(event.category));
  fields |= event_bits::kName(string_ref(event.name));
  append(event.time);
  for (const Argument& argument : event.arguments) append(argument);
  if (event.id) append(*event.id);
  emit(RecordType::event, fields, body_);
}

void RecordWriter::write_object(ObjectType type, int64_t id, std::string_view name,
                                std::span<const Argument> arguments) {
  start_record();
  const uint64_t fields = object_bits::kType(type) | object_bits::kName(string_ref(name)) |
                          object_bits::kArguments(static_cast<uint32_t>(arguments.size()));
  append(static_cast<uint64_t>(id));
  for (const Argument& argument : arguments) append(argument);
  emit(RecordType::kernel_object, fields, body_);
}

// A full string table starts over between records, so that none loses a string that it uses.
void RecordWriter::start_record() {
  constexpr size_t kMostStringsInRecord = 2 + 2 * kMostArguments;
  if (strings_.size() + kMostStringsInRecord > string_bits::kIndex.most()) strings_.clear();
  body_.clear();
}

StringRef RecordWriter::string_ref(std::string_view text) {
  if (text.empty()) return 0;
  if (const auto known = strings_.find(text); known != strings_.end()) return known->second;

  const auto ref = static_cast<StringRef>(strings_.size() + 1);
  strings_.emplace(text, ref);
  const std::string_view kept = within_size_limit(text);
  if (kept.size() < text.size()) diagnostics_.report(kLongText, {}, excerpt(text));
  emit(RecordType::string,
       string_bits::kIndex(ref) | string_bits::kSize(static_cast<uint32_t>(kept.size())), kept);
  return ref;
}

void RecordWriter::append(const Argument& argument) {
  using argument_bits::kWords;
  const uint64_t header =
      argument_bits::kType(argument.type) | argument_bits::kName(string_ref(argument.name));
  switch (argument.type) {
    case ArgumentType::string:
      return append(header | kWords(1) | argument_bits::kString(string_ref(argument.text)));
    case ArgumentType::null:
    case ArgumentType::int32:
    case ArgumentType::uint32:
    case ArgumentType::boolean:
      return append(header | kWords(1) |
                    argument_bits::kValue(static_cast<uint32_t>(argument.bits)));
    default: append(header | kWords(2)); return append(argument.bits);
  }
}

void RecordWriter::emit(RecordType type, uint64_t fields, std::string_view body) {
  const size_t size = kWordBytes + padded(body.size());
  const auto words = static_cast<uint32_t>(size / kWordBytes);
  record_.clear();
  append_little_endian(record_, record_bits::kType(type) | record_bits::kWords(words) | fields);
  record_.append(body).resize(size);
  output_.write(record_);
}

}  // namespace flamekit::fxt
