#include "record/keeping/row_store.h"

#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <utility>

#include "base/error.h"

namespace flamekit {
namespace {

// Only this process reads what it encodes: the stacks, and then each table, all in varints.
std::string encode_rows(const sampling::RawRows& rows) {
  std::string bytes;
  const auto put = [&bytes](uint64_t number) { protozero::add_varint_to_buffer(&bytes, number); };
  put(rows.stacks.size());
  for (size_t index = 1; index < rows.stacks.size(); ++index) {
    put(index - index_of(rows.stacks.parent(id_at<StackId>(index))));
    put(index_of(rows.stacks.frame(id_at<StackId>(index))));
  }
  for (const SampleTable& table : rows.tables) {
    put(static_cast<uint64_t>(table.kind));
    put(table.weights.size());
    put(table.size());
    uint64_t previous_time = 0;
    for (size_t row = 0; row < table.size(); ++row) {
      const auto time = static_cast<uint64_t>(table.times[row]);
      put(index_of(table.stacks[row]));
      put(index_of(table.tracks[row]));
      put(protozero::encode_zigzag64(
          static_cast<int64_t>(time - std::exchange(previous_time, time))));
      if (table.has_ends())
        put(table.ends[row] == kNoTime ? 0 : static_cast<uint64_t>(table.ends[row]) - time + 1);
      for (const auto& column : table.weights)
        put(static_cast<uint64_t>(column[row].to_integer().value_or(0)));
    }
  }
  return bytes;
}

sampling::RawRows decode_rows(std::string_view bytes) {
  const char* next = bytes.data();
  const char* const end = next + bytes.size();
  const auto take = [&] { return protozero::decode_varint(&next, end); };
  sampling::RawRows rows;
  for (uint64_t index = 1, count = take(); index < count; ++index) {
    const auto parent = id_at<StackId>(index - take());
    rows.stacks.intern(parent, id_at<FrameId>(take()));
  }
  while (next != end) {
    SampleTable table{.kind = static_cast<RowKind>(take()),
                      .weights = std::vector<LargeVector<Weight>>(take())};
    uint64_t time = 0;
    for (uint64_t rest = take(); rest > 0; --rest) {
      table.stacks.push_back(id_at<StackId>(take()));
      table.tracks.push_back(id_at<TrackId>(take()));
      time += static_cast<uint64_t>(protozero::decode_zigzag64(take()));
      table.times.push_back(static_cast<Nanoseconds>(time));
      if (table.has_ends()) {
        const uint64_t life = take();
        table.ends.push_back(life == 0 ? kNoTime : static_cast<Nanoseconds>(time + life - 1));
      }
      for (auto& column : table.weights) column.emplace_back(static_cast<int64_t>(take()));
    }
    rows.tables.add(std::move(table));
  }
  return rows;
}

File open_store_in(const std::string& folder) {
  const std::string name = "the store of samples";
  try {
    return File::temporary(name, folder);
  } catch (const Error&) {
    return File::temporary(name);
  }
}

}  // namespace

// The newest rows stay in memory, so a short recording needs no file.
void RowStore::add(const sampling::RawRows& rows) {
  if (!unwritten_.empty() && !has_failed_) write_out();
  unwritten_.push_back(encode_rows(rows));
}

void RowStore::write_out() {
  try {
    if (!file_) file_ = open_store_in(folder_);
    file_->write(unwritten_.front());
    written_sizes_.push_back(static_cast<uint32_t>(unwritten_.front().size()));
    unwritten_.clear();
  } catch (const Error&) {
    has_failed_ = true;
  }
}

void RowStore::for_each(const std::function<void(sampling::RawRows&)>& visit) const {
  const auto visit_bytes = [&](std::string_view bytes) {
    sampling::RawRows rows = decode_rows(bytes);
    visit(rows);
  };
  uint64_t offset = 0;
  for (const uint32_t size : written_sizes_) {
    visit_bytes(file_->read_at(offset, size));
    offset += size;
  }
  for (const std::string& bytes : unwritten_) visit_bytes(bytes);
}

}  // namespace flamekit
