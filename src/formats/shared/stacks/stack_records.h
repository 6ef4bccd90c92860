// Reads, on all cores, any text format that is a series of records with one stack each.
//
// The format supplies a Syntax. Its const members run on any thread and see one block; the others
// run one at a time in input order, and may use the ProfileBuilder.
#pragma once

#include <memory>
#include <vector>

#include "base/text.h"
#include "formats/reader.h"
#include "formats/shared/stacks/stack_decoder.h"
#include "io/parallel_blocks.h"

namespace flamekit {

// One block's scan in progress: the text still to read, and what has been found.
template <class Record>
class BlockScan {
 public:
  BlockScan(const Block& block, FrameMemo& memo, StackOrder order)
      : block_(block), memo_(memo), order_(order), rest_(block.text()) {}

  const Block& block() const { return block_; }
  FrameMemo& frames() { return memo_; }

  std::string_view rest() const { return rest_; }
  std::string_view next_line() {
    ++lines_;
    return take_line(rest_);
  }
  void skip(size_t bytes, size_t lines) {
    rest_.remove_prefix(bytes);
    lines_ += lines;
  }

  // The latest line ends the input without a line end: it may be whole, or not.
  bool is_unterminated() const { return rest_.empty() && !block_.text().ends_with('\n'); }

  // Ends a record, whose stack is the frames added since the previous one. It may view the block.
  void add(const Record& record) {
    memo_.end_stack(order_);
    records_.push_back(record);
  }

  // Reports at the latest line.
  void report(const Reason& reason, std::string_view detail = {}, uint64_t count = 1) {
    diagnostics_.report(reason, Place::line(lines_), detail, count);
  }

  const std::vector<Record>& records() const { return records_; }
  const Diagnostics& diagnostics() const { return diagnostics_; }
  uint64_t lines() const { return lines_; }

 private:
  const Block& block_;
  FrameMemo& memo_;
  StackOrder order_;
  std::string_view rest_;
  uint64_t lines_ = 0;
  std::vector<Record> records_;
  Diagnostics diagnostics_;
};

template <class S>
concept StackSyntax =
    requires(S syntax, const S& shared, std::string_view text, BlockScan<typename S::Record>& scan,
             std::vector<FrameId>& frames, const typename S::Record& record, StackId stack) {
      StackOrder{S::kOrder};
      size_t{shared.whole_records(text)};  // a RecordSplitter
      shared.scan(scan);
      syntax.resolve(text, frames);  // a FrameResolver
      syntax.add(record, stack);
    };

template <StackSyntax Syntax>
void read_stack_records(ReadContext& context, Syntax& syntax) {
  struct Worker {
    FrameMemo memo;
    alignas(128) StackDecoder decoder;  // another thread may use it, so it has its own cache line
  };
  using Scan = BlockScan<typename Syntax::Record>;

  const FrameResolver resolve = [&](auto text, auto& frames) { syntax.resolve(text, frames); };
  uint64_t lines_before = 0;
  const auto commit = [&](const Scan& scan, const StackBatch& batch, StackDecoder& decoder) {
    const std::span stacks = decoder.decode(batch, resolve, context.profile);
    for (size_t i = 0; i < stacks.size(); ++i) syntax.add(scan.records()[i], stacks[i]);
    context.lines.used += stacks.size();
    // Tools that print the leaf first give each frame a line.
    if (Syntax::kOrder == StackOrder::leaf_first) context.lines.used += batch.tokens.size();
    context.diagnostics.append(scan.diagnostics(), lines_before);
    lines_before += scan.lines();
  };

  BlockReader blocks(
      context.input, [&](std::string_view lines) { return syntax.whole_records(lines); },
      context.options.block_bytes);
  parse_blocks(blocks, context.options.threads, [&]() -> BlockParser {
    return [&, worker = std::make_shared<Worker>()](const Block& block) -> BlockCommit {
      worker->memo.begin_batch();
      Scan scan(block, worker->memo, Syntax::kOrder);
      std::as_const(syntax).scan(scan);
      return [&, scan = std::move(scan), batch = worker->memo.take_batch()] {
        commit(scan, batch, worker->decoder);
      };
    };
  });
}

}  // namespace flamekit
