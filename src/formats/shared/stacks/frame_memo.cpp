#include "formats/shared/stacks/frame_memo.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/wide_text.h"

namespace flamekit {
namespace {

// Texts hold addresses, so a long recording of many processes never stops bringing new ones.
constexpr size_t kMostRememberedBytes = size_t{24} << 20;

constexpr size_t kLookupsTogether = 32;  // lookups whose waits for memory overlap

}  // namespace

void FrameMemo::begin_batch() {
  batch_ = {};
  batch_.tokens.reserve(most_tokens_);
  batch_.restarts_tokens = !texts_ || texts_->stored_bytes() > kMostRememberedBytes;
  if (batch_.restarts_tokens) {
    texts_ = std::make_shared<StringTable>();
    announced_texts_ = 0;
    recent_.clear();
  }
  constexpr size_t kFewestRecent = 1024;
  constexpr size_t kMostRecent = size_t{128} * 1024;
  const size_t wanted = std::clamp(std::bit_ceil(4 * texts_->size()), kFewestRecent, kMostRecent);
  if (recent_.size() < wanted) recent_.assign(wanted, {});
  open_ = {};
}

StackBatch FrameMemo::take_batch() {
  for (; announced_texts_ < texts_->size(); ++announced_texts_) {
    batch_.new_texts.push_back((*texts_)[id_at<StringId>(announced_texts_)]);
  }
  batch_.text_owner = texts_;
  most_tokens_ = std::max(most_tokens_, batch_.tokens.size());
  return std::move(batch_);
}

void FrameMemo::add_frames(std::span<const std::string_view> texts) {
  for (size_t first = 0; first < texts.size(); first += kLookupsTogether) {
    add_group(texts.subspan(first, std::min(kLookupsTogether, texts.size() - first)));
  }
}

// NOLINTBEGIN(*-member-init): the arrays are filled before each use
void FrameMemo::add_group(std::span<const std::string_view> texts) {
  const std::span recent(recent_);
  std::array<Recent*, kLookupsTogether> slots;
  for (size_t i = 0; i < texts.size(); ++i) {
    __builtin_prefetch(slots[i] = &recent[sketch_of(texts[i]) & (recent.size() - 1)]);
  }
  for (size_t i = 0; i < texts.size(); ++i) {
    __builtin_prefetch(slots[i]->text);
    __builtin_prefetch(slots[i]->text + slots[i]->size);
  }
  batch_.tokens.resize(batch_.tokens.size() + texts.size());
  const std::span tokens = std::span(batch_.tokens).last(texts.size());
  uint32_t missed = 0;  // a bit for each text
  for (size_t i = 0; i < texts.size(); ++i) {
    tokens[i] = slots[i]->token;
    missed |= (is_same_text({slots[i]->text, slots[i]->size}, texts[i]) ? 0U : 1U) << i;
  }
  if (missed != 0) {
    missed_texts_.clear();
    for (uint32_t rest = missed; rest != 0; rest &= rest - 1) {
      missed_texts_.push_back(texts[static_cast<size_t>(std::countr_zero(rest))]);
    }
    std::array<StringId, kLookupsTogether> found;
    texts_->intern_all(missed_texts_, found);
    for (size_t next = 0; missed != 0; missed &= missed - 1) {
      const auto i = static_cast<size_t>(std::countr_zero(missed));
      const std::string_view kept = (*texts_)[tokens[i] = found[next++]];
      if (std::in_range<uint32_t>(kept.size())) {
        *slots[i] = {kept.data(), static_cast<uint32_t>(kept.size()), tokens[i]};
      }
    }
  }
}
// NOLINTEND(*-member-init)

void FrameMemo::repeat_frames(size_t count) {
  if (count == 0) return;
  batch_.tokens.resize(open_.start + count);
  std::copy_n(&batch_.tokens[batch_.stacks.back().start], count, &batch_.tokens[open_.start]);
  open_.shared = count;
}

void FrameMemo::end_stack(StackOrder order) {
  open_.size = open_frames();
  const std::span tokens = std::span(batch_.tokens).subspan(open_.start);
  if (order == StackOrder::leaf_first) std::reverse(tokens.begin(), tokens.end());
  if (!batch_.stacks.empty()) {
    const std::span previous = batch_.tokens_of(batch_.stacks.back());
    const size_t most = std::min(tokens.size(), previous.size());
    while (open_.shared < most && tokens[open_.shared] == previous[open_.shared]) ++open_.shared;
  }
  batch_.stacks.push_back(open_);
  open_ = {.start = batch_.tokens.size()};
}

void FrameMemo::drop_stack() {
  batch_.tokens.resize(open_.start);
  open_.shared = 0;
}

}  // namespace flamekit
