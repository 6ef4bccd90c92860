#include "formats/traces/fxt/provider.h"

#include "base/symbol_text.h"

namespace flamekit::fxt {
namespace {

constexpr Reason kUndefinedString{Severity::warning, "undefined-string",
                                  "a record uses a string that the file does not define",
                                  "it reads as [unknown]; the start of the trace may be missing"};

}  // namespace

void Provider::read_initialization(ByteReader& record) {
  const auto rate = record.read<uint64_t>();
  if (rate == 0) record.fail("the clock has no ticks in a second");
  ticks_per_second_ = rate;
}

void Provider::read_string(uint64_t header, ByteReader& record) {
  const std::string_view text = take_text(record, string_bits::kSize.of(header));
  const StringRef ref = string_bits::kIndex.of(header);
  if (ref == 0) return;
  const auto [entry, is_new] =
      strings_.try_emplace(ref, StringSlot{static_cast<uint32_t>(texts_.size())});
  if (is_new) texts_.emplace_back();
  entry.value() = {.text = entry->second.text, .version = ++last_version_};
  texts_[entry->second.text] = text;
}

void Provider::read_thread(uint64_t header, ByteReader& record) {
  const Thread defined = inline_thread(record);
  const ThreadRef ref = thread_bits::kIndex.of(header);
  if (ref != kInlineThread) thread(ref, record) = defined;
}

std::string_view Provider::string(StringRef ref, ByteReader& record) const {
  if (ref == 0) return {};
  if (ref >= kInlineString) return take_text(record, ref - kInlineString);
  if (const auto slot = strings_.find(ref); slot != strings_.end()) {
    return texts_[slot->second.text];
  }
  diagnostics_.report(kUndefinedString, Place::byte(record.offset()));
  return kUnknownName;
}

void Provider::remember_frame(StringRef category, StringRef name, FrameId frame) {
  const auto slot = strings_.find(name);
  if (slot == strings_.end() || version_of(category) == kNotInTable) return;
  slot.value().category = version_of(category);
  slot.value().frame = frame;
}

Nanoseconds Provider::scale(uint64_t ticks, uint64_t offset) const {
  const Int128 time = Int128{ticks} * kNanosecondsPerSecond / ticks_per_second_;
  if (time > INT64_MAX) throw Damage(offset - kWordBytes, "a time lies past 2^63 ns");
  return static_cast<Nanoseconds>(time);
}

Thread& Provider::inline_thread(ByteReader& record) {
  const auto pid = record.read<int64_t>();
  const auto tid = record.read<int64_t>();
  Thread& last = threads_.front();
  if (last.pid != pid || last.tid != tid) last = {pid, tid};
  return last;
}

// olly never defines its threads, so until it is defined each index is a thread of its own.
void Provider::add_threads_up_to(ThreadRef ref) {
  while (threads_.size() <= ref) threads_.push_back({.tid = std::ssize(threads_)});
}

}  // namespace flamekit::fxt
