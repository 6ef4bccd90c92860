#include "io/parallel_blocks.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace flamekit {
namespace {

// Every thread reads and parses blocks. The calling thread also commits them, between its own, so
// that what the commits build stays in one core's cache.
class BlockPipeline {
 public:
  BlockPipeline(BlockReader& reader, unsigned threads,
                const std::function<BlockParser()>& make_parser)
      : reader_(reader), make_parser_(make_parser), threads_(threads), jobs_(8 * size_t{threads}) {}

  ~BlockPipeline() {
    {
      const std::scoped_lock lock(queue_mutex_);
      is_stopping_ = true;
    }
    changed_.notify_all();
    for (std::thread& helper : helpers_) helper.join();
  }

  void run() {
    const BlockParser& parser = parsers_.emplace_back(make_parser_());
    // An input of one block is done before a thread could start.
    if (parse_next(parser) == Outcome::parsed) start_helpers();
    for (Outcome outcome = Outcome::parsed; outcome != Outcome::finished;) {
      while (commit_next(/*waits=*/false)) {
      }
      outcome = parse_next(parser);
      if (outcome == Outcome::no_room) commit_next(/*waits=*/true);
    }
    while (commit_next(/*waits=*/true)) {
    }
  }

 private:
  enum class Outcome : uint8_t { parsed, no_room, finished };

  struct Job {
    Block block;
    BlockCommit commit;
    bool is_parsed = false;
  };

  void start_helpers() {
    try {
      for (unsigned i = 1; i < threads_; ++i) {
        helpers_.emplace_back(
            [this, &parser = parsers_.emplace_back(make_parser_())] { help(parser); });
      }
    } catch (const std::system_error&) {
      // The system has no more threads to give; those that started do all the work.
    }
  }

  void help(const BlockParser& parser) {
    while (parse_next(parser) != Outcome::finished) {
      std::unique_lock lock(queue_mutex_);
      changed_.wait(lock, [&] { return is_stopping_ || has_room(); });
      if (is_stopping_) return;
    }
  }

  Outcome parse_next(const BlockParser& parser) {
    std::unique_lock reading = lock_eagerly(reader_mutex_);
    if (has_read_all_) return Outcome::finished;
    Job* const job = claim_job();
    if (job == nullptr) return Outcome::no_room;
    bool is_last = true;
    try {
      has_read_all_ = true;  // stays so if reading fails
      reader_.next(job->block);
      has_read_all_ = is_last = job->block.is_last();
      reading.unlock();
      job->commit = parser(job->block);
    } catch (...) {
      job->commit = [error = std::current_exception()] { std::rethrow_exception(error); };
    }
    const std::scoped_lock lock(queue_mutex_);
    job->is_parsed = true;
    changed_.notify_all();
    return is_last ? Outcome::finished : Outcome::parsed;
  }

  bool has_room() const { return claimed_ - committed_ < jobs_.size(); }

  Job* claim_job() {
    const std::scoped_lock lock(queue_mutex_);
    if (!has_room()) return nullptr;
    Job& job = jobs_[claimed_++ % jobs_.size()];
    // The buffer that was freed last is the likeliest to be in a cache.
    if (!spare_blocks_.empty()) {
      job.block = std::move(spare_blocks_.back());
      spare_blocks_.pop_back();
    }
    return &job;
  }

  // False if there was nothing to commit.
  bool commit_next(bool waits) {
    std::unique_lock lock(queue_mutex_);
    Job& job = jobs_[committed_ % jobs_.size()];
    if (waits && committed_ < claimed_) changed_.wait(lock, [&] { return job.is_parsed; });
    if (!job.is_parsed) return false;
    lock.unlock();
    std::exchange(job.commit, nullptr)();
    lock.lock();
    spare_blocks_.push_back(std::exchange(job, {}).block);
    ++committed_;
    changed_.notify_all();
    return true;
  }

  // Reading a block takes less time than sleeping and being woken, so try for a moment first.
  static std::unique_lock<std::mutex> lock_eagerly(std::mutex& mutex) {
    constexpr int kTries = 200;
    for (int i = 0; i < kTries; ++i) {
      if (mutex.try_lock()) return {mutex, std::adopt_lock};
      std::this_thread::yield();
    }
    return std::unique_lock(mutex);
  }

  BlockReader& reader_;
  const std::function<BlockParser()>& make_parser_;
  const unsigned threads_;
  std::deque<BlockParser> parsers_;
  std::vector<std::thread> helpers_;

  std::mutex reader_mutex_;
  bool has_read_all_ = false;

  std::mutex queue_mutex_;
  std::condition_variable changed_;
  std::vector<Job> jobs_;  // a ring, which bounds the blocks in memory
  std::vector<Block> spare_blocks_;
  size_t claimed_ = 0;
  size_t committed_ = 0;
  bool is_stopping_ = false;
};

}  // namespace

void parse_blocks(BlockReader& reader, unsigned threads,
                  const std::function<BlockParser()>& make_parser) {
  BlockPipeline(reader, std::max(threads, 1U), make_parser).run();
}

}  // namespace flamekit
