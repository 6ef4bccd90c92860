#include "symbols/jit_dump.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/dotnet_symbol.h"

namespace flamekit {

void JitDump::catch_up_to(uint64_t time) {
  if (time > last_read_) catch_up();
}

void JitDump::catch_up() {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  last_read_ = static_cast<uint64_t>(now.count());
  if (position_ == 0 && !read_header()) return;
  // Another process with the same pid has begun the file anew.
  if (file_.read_at(0, header_.size()) != header_) return;
  while (read_record()) {
  }
}

bool JitDump::read_header() {
  constexpr size_t kHeaderBytes = 40;
  const std::string bytes = file_.read_at(0, kHeaderBytes);
  if (bytes.size() < kHeaderBytes) return false;
  if (!bytes.starts_with("DTiJ") && !bytes.starts_with("JiTD")) return false;
  order_ = bytes.starts_with("JiTD") ? std::endian::big : std::endian::little;
  header_ = bytes;
  ByteReader header(bytes, 0, order_);
  header.bytes(8);
  position_ = std::max<uint64_t>(header.read<uint32_t>(), kHeaderBytes);
  constexpr uint32_t kElfMachineX86 = 62;
  if (header.read<uint32_t>() == kElfMachineX86) architecture_ = Architecture::x86_64;
  // V8 pads like this, and moves its lines past the ELF header that perf inject would add.
  line_shift_ = header.read<uint32_t>() == 0xdeadbeef ? 64 : 0;
  header.bytes(12);
  has_monotonic_times_ = (header.read<uint64_t>() & 1) == 0;  // else the CPU's own counter
  return true;
}

// Returns false at the end of what is whole.
bool JitDump::read_record() {
  enum Type : uint32_t { load, move, lines };
  constexpr size_t kPrefixBytes = 16;
  const std::string prefix = file_.read_at(position_, kPrefixBytes);
  if (prefix.size() < kPrefixBytes) return false;
  ByteReader fields(prefix, position_, order_);
  const auto type = fields.read<uint32_t>();
  const auto size = fields.read<uint32_t>();
  const uint64_t time = has_monotonic_times_ ? fields.read<uint64_t>() : 0;
  if (size < kPrefixBytes) return false;
  const std::string body = file_.read_at(position_ + kPrefixBytes, size - kPrefixBytes);
  if (body.size() < size - kPrefixBytes) return false;
  position_ += size;

  try {
    const ByteReader record(body, position_ - body.size(), order_);
    if (type == load) read_load(record, time);
    if (type == move) read_move(record, time);
    if (type == lines) read_lines(record);
  } catch (const Damage&) {
    next_lines_.clear();  // its code stays unnamed, and is reported as such
  }
  return true;
}

void JitDump::read_load(ByteReader record, uint64_t time) {
  record.bytes(16);
  const auto address = record.read<uint64_t>();
  const auto size = record.read<uint64_t>();
  const auto index = record.read<uint64_t>();
  const StringId name = strings_.intern(record.zero_terminated());
  if (size == 0 || size > UINT32_MAX) return;
  const auto code_bytes = static_cast<uint32_t>(record.size() >= size ? size : 0);
  pieces_.push_back(
      {next_place_, name, code_bytes, record.offset(), std::exchange(next_lines_, {})});
  // The header does not say who wrote the file.
  const bool is_dotnet_method = parse_dotnet_method(strings_[name]).has_value();
  is_from_dotnet_ = is_from_dotnet_ || is_dotnet_method;
  places_[index] = next_place_;
  loads_.push_back({time, {address, size, next_place_, is_dotnet_method}});
  last_biases_.assign(address, address + size, address - next_place_);
  next_place_ += size;
}

void JitDump::read_move(ByteReader record, uint64_t time) {
  record.bytes(24);
  const auto address = record.read<uint64_t>();
  const auto size = record.read<uint64_t>();
  const auto place = places_.find(record.read<uint64_t>());
  if (place == places_.end()) return;
  loads_.push_back({time, {address, size, place->second}});
  last_biases_.assign(address, address + size, address - place->second);
}

SourceFrames JitDump::last_frames_at(uint64_t address) const {
  const uint64_t* bias = last_biases_.find(address);
  return bias != nullptr ? frames_at(address - *bias) : SourceFrames();
}

void JitDump::read_lines(ByteReader record) {
  const auto start = record.read<uint64_t>();
  next_lines_.clear();
  for (auto count = record.read<uint64_t>(); count > 0; --count) {
    const uint64_t offset = record.read<uint64_t>() - start - line_shift_;
    const auto line = record.read<uint32_t>();
    record.bytes(4);
    const std::string_view file = record.zero_terminated();
    const bool repeats_file = file == "\xff" && !next_lines_.empty();
    next_lines_.push_back(
        {offset, line, repeats_file ? next_lines_.back().file : strings_.intern(file)});
  }
  std::ranges::stable_sort(next_lines_, {}, &LineStart::offset);
}

void JitDump::replay(uint64_t time, const std::function<void(const JitLoad&)>& load) {
  for (; replayed_ < loads_.size() && loads_[replayed_].time <= time; ++replayed_) {
    load(loads_[replayed_].load);
  }
}

const JitDump::Piece* JitDump::piece_at(uint64_t place) const {
  const auto next_piece = std::ranges::upper_bound(pieces_, place, {}, &Piece::place);
  return next_piece == pieces_.begin() ? nullptr : &*std::prev(next_piece);
}

std::optional<JitCode> JitDump::code_at(uint64_t place) const {
  const Piece* piece = piece_at(place);
  if (piece == nullptr) return std::nullopt;
  JitCode code{piece->place, strings_[piece->name],
               file_.read_at(piece->code_position, piece->code_bytes), place - piece->place};
  return code.offset < code.bytes.size() ? std::optional(std::move(code)) : std::nullopt;
}

std::optional<JitCode> JitDump::code_before(
    const JitCode& code, const std::function<bool(std::string_view)>& has_name) const {
  auto piece = std::ranges::lower_bound(pieces_, code.place, {}, &Piece::place);
  while (piece != pieces_.begin()) {
    --piece;
    if (has_name(strings_[piece->name])) return code_at(piece->place);
  }
  return std::nullopt;
}

SourceFrames JitDump::frames_at(uint64_t place) const {
  const Piece* found = piece_at(place);
  if (found == nullptr) return {};
  const Piece& piece = *found;
  SourceFrame frame{strings_[piece.name]};
  const auto next_line =
      std::ranges::upper_bound(piece.lines, place - piece.place, {}, &LineStart::offset);
  if (!piece.lines.empty()) {
    const LineStart& start = next_line == piece.lines.begin() ? *next_line : *std::prev(next_line);
    frame.file = strings_[start.file];
    frame.line = start.line;
  }
  return {frame};
}

}  // namespace flamekit
