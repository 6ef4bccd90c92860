#include "formats/shared/stacks/frame_memo.h"

#include <algorithm>

namespace flamekit {
namespace {

// Texts hold addresses, so a long recording of many processes never stops bringing new ones.
constexpr size_t kMostRememberedBytes = size_t{24} << 20;

}  // namespace

void FrameMemo::begin_batch() {
  batch_ = {};
  batch_.tokens.reserve(most_tokens_);
  batch_.restarts_tokens = !texts_ || texts_->stored_bytes() > kMostRememberedBytes;
  if (batch_.restarts_tokens) {
    texts_ = std::make_shared<StringTable>();
    announced_texts_ = 0;
  }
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
  const size_t start = batch_.tokens.size();
  batch_.tokens.resize(start + texts.size());
  texts_->intern_all(texts, std::span(batch_.tokens).subspan(start));
}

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
