// Parses the blocks of an input on several threads, and commits the results one at a time in
// input order. The outcome, the first error included, is therefore that of a single thread.
#pragma once

#include <functional>

#include "io/block_reader.h"

namespace flamekit {

// Runs after the commits of all earlier blocks, on the calling thread. Its block is still alive.
using BlockCommit = std::function<void()>;

// Each thread has a parser of its own, which outlives its commits.
using BlockParser = std::function<BlockCommit(const Block&)>;

void parse_blocks(BlockReader& reader, unsigned threads,
                  const std::function<BlockParser()>& make_parser);

}  // namespace flamekit
