// A pprof file in memory, with an index of all but its samples.
//
// Fields come in any order, and the strings usually last, so no sample can be understood before the
// end. A faulty record is reported and left out; those around it stay.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/protobuf.h"
#include "formats/interchange/pprof/messages.h"
#include "formats/interchange/pprof/schema.h"
#include "formats/reader.h"

namespace flamekit::pprof {

// Entries by the file's ids. Most files count from 1, which needs no hashing.
template <class Entry>
class EntryTable {
 public:
  // Fails if the id is taken.
  bool add(uint64_t id, const Entry& entry) {
    if (position_of(id)) return false;
    if (counted_ == entries_.size() && id == counted_ + 1) {
      ++counted_;
    } else {
      other_positions_.emplace(id, entries_.size());
    }
    entries_.push_back(entry);
    return true;
  }

  std::optional<size_t> position_of(uint64_t id) const {
    if (id - 1 < counted_) return id - 1;
    const auto found = other_positions_.find(id);
    return found == other_positions_.end() ? std::nullopt : std::optional(found->second);
  }

  const Entry& operator[](size_t position) const { return entries_[position]; }
  size_t size() const { return entries_.size(); }

  // This many entries, from the first, have the ids 1, 2, 3…
  size_t counted() const { return counted_; }

 private:
  std::vector<Entry> entries_;
  size_t counted_ = 0;
  HashMap<uint64_t, size_t> other_positions_;
};

// What the file says about itself. Text is an index into the strings.
struct Header {
  std::vector<ValueTypeMessage> sample_types;
  uint64_t default_sample_type = 0;
  ValueTypeMessage period_type;
  int64_t period = 0;
  Nanoseconds time = 0;
  Nanoseconds duration = 0;
  std::vector<uint64_t> comments;
  uint64_t drop_frames = 0;
};

void report_missing(std::string_view kind, uint64_t id, Diagnostics& diagnostics);

class Document {
 public:
  explicit Document(ReadContext& context);

  // From blocks of whole fields, which another form of the profile was turned into.
  Document(std::vector<std::string> blocks, Diagnostics& diagnostics);

  const Header& header() const { return header_; }

  // As bytes, which `parse_location` accepts.
  const EntryTable<std::string_view>& locations() const { return locations_; }

  // These report what the file lacks, and return an empty stand-in.
  std::string_view text(uint64_t index) const;
  FunctionMessage function(uint64_t id) const;

  // pprof too takes a missing mapping for none.
  MappingMessage mapping(uint64_t id) const;

  // The file is held in blocks of whole fields. Any thread may visit the samples of one.
  size_t blocks() const { return blocks_.size(); }
  void visit_samples(size_t block, Diagnostics& diagnostics,
                     const std::function<void(const SampleMessage&, Place)>& visit) const;

 private:
  struct Block {
    uint64_t offset;
    std::string bytes;
  };

  void read_blocks(Input& input, size_t block_bytes);
  template <class Visit>
  static void visit_records(const Block& block, Diagnostics& diagnostics, Visit visit);
  void index(const protobuf::Field& field, Place place);
  template <class Entry>
  void define(EntryTable<Entry>& table, uint64_t id, const Entry& entry, Place place);

  Diagnostics& diagnostics_;
  std::deque<Block> blocks_;
  Header header_;
  std::vector<std::string_view> strings_;
  EntryTable<MappingMessage> mappings_;
  EntryTable<std::string_view> locations_;
  EntryTable<FunctionMessage> functions_;
};

}  // namespace flamekit::pprof
