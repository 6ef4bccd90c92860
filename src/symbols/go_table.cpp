#include "symbols/go_table.h"

#include <algorithm>

#include "base/bytes.h"

namespace flamekit {
namespace {

constexpr uint32_t kGo118Magic = 0xffff'fff0;
constexpr uint32_t kGo120Magic = 0xffff'fff1;
constexpr uint32_t kNoFunctionData = UINT32_MAX;

ByteReader reader_at(std::string_view bytes, uint64_t offset) {
  ByteReader reader(bytes);
  reader.bytes(offset);
  return reader;
}

template <class Number = uint32_t>
Number number_at(std::string_view bytes, uint64_t offset) {
  return reader_at(bytes, offset).read<Number>();
}

uint32_t take_go_varint(ByteReader& bytes) {
  uint32_t value = 0;
  for (unsigned shift = 0; shift < 32; shift += 7) {
    const auto byte = bytes.read<uint8_t>();
    value |= (byte & 0x7fU) << shift;
    if (byte < 0x80) return value;
  }
  bytes.fail("a number is too long");
}

// The runtime makes up frames that return to the first byte of these, so the address of their
// "call" lies just before them.
bool is_returned_to(std::string_view name) {
  return name.starts_with("runtime.sigreturn") || name == "runtime.systemstack_switch";
}

}  // namespace

struct GoTable::Function {
  uint64_t entry = 0;
  uint64_t end = 0;
  std::string_view name;
  uint32_t first_line = 0;
  uint8_t flags = 0;
  uint32_t first_file = 0;  // of its compilation unit
  uint32_t inlined_calls = kNoFunctionData;

  // Series of values by address. Zero is none.
  uint32_t frame_sizes = 0;
  uint32_t files = 0;
  uint32_t lines = 0;
  uint32_t inlined_call_indexes = 0;
};

struct GoTable::InlinedCall {
  std::string_view name;
  uint32_t first_line = 0;
  uint64_t call_address = 0;  // of an instruction that has the file and line of the call
};

bool GoTable::has_header(std::string_view bytes) {
  constexpr size_t kHeaderBytes = 72;
  if (bytes.size() < kHeaderBytes) return false;
  const uint32_t magic = number_at(bytes, 0);
  return (magic == kGo118Magic || magic == kGo120Magic) && number_at<uint16_t>(bytes, 4) == 0 &&
         bytes[6] != 0 && bytes[7] == sizeof(uint64_t);
}

std::optional<GoTable> GoTable::open(const LoadedBinary& binary, uint64_t module) try {
  const auto module_word = [&](uint64_t index) { return binary.pointer_at(module + 8 * index); };
  const std::string_view bytes = binary.bytes_from(module_word(0));
  if (!has_header(bytes)) return std::nullopt;
  const auto header_word = [&](uint64_t index) { return number_at<uint64_t>(bytes, 8 * index); };
  if (module_word(1) != module_word(0) + header_word(4)) return std::nullopt;

  GoTable table;
  table.has_first_lines_ = number_at(bytes, 0) == kGo120Magic;
  table.instruction_bytes_ = number_at<uint8_t>(bytes, 6);
  table.function_count_ = header_word(1);
  table.names_ = reader_at(bytes, header_word(4)).rest();
  table.unit_files_ = reader_at(bytes, header_word(5)).rest();
  table.files_ = reader_at(bytes, header_word(6)).rest();
  table.series_ = reader_at(bytes, header_word(7)).rest();
  table.functions_ = reader_at(bytes, header_word(8)).rest();
  table.text_ = module_word(22);  // the header has it too, but only up to Go 1.25
  table.code_ = binary.bytes_from(table.text_);
  // The last entry is the end of the code. It is off if a linker has put its own code in between.
  if (table.function_count_ >= table.functions_.size() / 8 ||
      table.entry_of(table.function_count_) != module_word(21)) {
    return std::nullopt;
  }
  table.find_inlined_calls(binary, module);
  return table;
} catch (const Damage&) {
  return std::nullopt;
}

// The module's `gofunc` points to them. Releases add fields before it and keep the magic number, so
// it is known by what it leads to.
void GoTable::find_inlined_calls(const LoadedBinary& binary, uint64_t module) {
  constexpr uint64_t kWordInGo118 = 38;
  for (uint64_t word = kWordInGo118; word < kWordInGo118 + 12; ++word) {
    function_data_ = binary.bytes_from(binary.pointer_at(module + 8 * word));
    if (are_inlined_calls_sound()) return;
  }
  function_data_ = {};
}

bool GoTable::are_inlined_calls_sound() const {
  constexpr size_t kEnough = 32;
  size_t sound = 0;
  for (size_t index = 0; index < function_count_ && sound < kEnough; ++index) {
    const Function caller = function(index);
    if (caller.inlined_calls == kNoFunctionData) continue;
    const std::optional<InlinedCall> call = inlined_call(caller, 0);
    if (!call || call->call_address >= entry_of(index + 1)) return false;
    ++sound;
  }
  return true;
}

uint64_t GoTable::entry_of(size_t index) const { return text_ + number_at(functions_, 8 * index); }

GoTable::Function GoTable::function(size_t index) const {
  constexpr uint32_t kInlinedCallIndexes = 2;  // PCDATA_InlTreeIndex
  constexpr uint8_t kInlinedCalls = 3;         // FUNCDATA_InlTree
  ByteReader fields = reader_at(functions_, number_at(functions_, 8 * index + 4));
  Function found{.entry = text_ + fields.read<uint32_t>(), .end = entry_of(index + 1)};
  found.name = reader_at(names_, fields.read<uint32_t>()).zero_terminated();
  fields.bytes(8);  // args, deferreturn
  found.frame_sizes = fields.read<uint32_t>();
  found.files = fields.read<uint32_t>();
  found.lines = fields.read<uint32_t>();
  const auto series_count = fields.read<uint32_t>();
  found.first_file = fields.read<uint32_t>();
  if (has_first_lines_) found.first_line = fields.read<uint32_t>();
  const std::string_view last_fields = fields.bytes(4);  // funcID, flag, padding, nfuncdata
  found.flags = number_at<uint8_t>(last_fields, 1);
  const std::string_view series = fields.bytes(4 * uint64_t{series_count});
  if (series_count > kInlinedCallIndexes && number_at<uint8_t>(last_fields, 3) > kInlinedCalls) {
    found.inlined_call_indexes = number_at(series, 4 * kInlinedCallIndexes);
    found.inlined_calls = number_at(fields.rest(), 4 * kInlinedCalls);
  }
  return found;
}

// Moves `address` into a function that it stands for.
std::optional<GoTable::Function> GoTable::function_at(uint64_t& address) const {
  if (address < entry_of(0) || address >= entry_of(function_count_)) return std::nullopt;
  size_t index = 0;
  size_t next = function_count_;
  while (next - index > 1) {
    const size_t middle = index + (next - index) / 2;
    (entry_of(middle) <= address ? index : next) = middle;
  }
  if (next < function_count_ && entry_of(next) == address + 1 &&
      is_returned_to(function(next).name)) {
    ++address;
    return function(next);
  }
  return function(index);
}

std::optional<GoTable::InlinedCall> GoTable::inlined_call(const Function& function,
                                                          int32_t index) const {
  const uint64_t size = has_first_lines_ ? 16 : 20;
  const uint64_t offset = function.inlined_calls + size * static_cast<uint32_t>(index);
  if (offset + size > function_data_.size()) return std::nullopt;
  ByteReader fields = reader_at(function_data_, offset + (has_first_lines_ ? 4 : 12));
  const auto name = fields.read<uint32_t>();
  if (name == 0 || name >= names_.size() || names_[name - 1] != '\0') return std::nullopt;
  const std::string_view rest = names_.substr(name);
  InlinedCall call{.name = rest.substr(0, rest.find('\0'))};
  call.call_address = function.entry + fields.read<uint32_t>();
  if (has_first_lines_) call.first_line = fields.read<uint32_t>();
  return call;
}

// A series is pairs of a change in value, zigzag-coded, and the length of code for which it holds.
// The value is -1 before and after them.
int32_t GoTable::value_at(const Function& function, uint32_t series, uint64_t address) const {
  if (series == 0) return -1;
  ByteReader pairs = reader_at(series_, series);
  uint32_t value = UINT32_MAX;
  for (uint64_t end = function.entry; end <= address;) {
    const uint32_t change = take_go_varint(pairs);
    if (change == 0 && end != function.entry) return -1;
    value += (change >> 1) ^ (0 - (change & 1));
    end += uint64_t{take_go_varint(pairs)} * instruction_bytes_;
  }
  return static_cast<int32_t>(value);
}

void GoTable::add_line(const Function& function, uint64_t address, SourceFrame& frame) const {
  const int32_t file = value_at(function, function.files, address);
  const int32_t line = value_at(function, function.lines, address);
  if (file < 0 || line < 0) return;
  const uint64_t slot = uint64_t{function.first_file} + static_cast<uint32_t>(file);
  const uint32_t name = number_at(unit_files_, 4 * slot);
  if (name >= files_.size()) return;
  frame.file = reader_at(files_, name).zero_terminated();
  frame.line = static_cast<uint32_t>(line);
}

SourceFrames GoTable::frames_at(uint64_t address, bool with_lines) const try {
  const std::optional<Function> found = function_at(address);
  // Go's own linker also lists the C code that it links, with nothing but a name.
  if (!found || found->frame_sizes == 0) return {};
  SourceFrames frames;
  const auto add_frame = [&](std::string_view name, uint32_t first_line) {
    frames.push_back({.symbol = name, .first_line = with_lines ? first_line : 0});
    if (with_lines) add_line(*found, address, frames.back());
  };
  // A call comes after the one that it lies in, so the indexes fall.
  for (int32_t inner = INT32_MAX;;) {
    const int32_t index = value_at(*found, found->inlined_call_indexes, address);
    if (index < 0) break;
    const std::optional<InlinedCall> call = inlined_call(*found, index);
    if (!call || index >= inner) return {{.symbol = found->name}};  // its line would be another's
    add_frame(call->name, call->first_line);
    address = call->call_address;
    inner = index;
  }
  add_frame(found->name, found->first_line);
  std::ranges::reverse(frames);
  return frames;
} catch (const Damage&) {
  return {};
}

std::string_view GoTable::code_from(uint64_t address) const {
  return code_.substr(std::min<uint64_t>(address - text_, code_.size()));
}

std::optional<uint64_t> GoTable::entry_named(std::string_view name) const try {
  for (size_t index = 0; index < function_count_; ++index) {
    if (function(index).name == name) return entry_of(index);
  }
  return std::nullopt;
} catch (const Damage&) {
  return std::nullopt;
}

std::optional<GoFrame> GoTable::frame_at(uint64_t address) const try {
  constexpr uint8_t kTopFrame = 1;
  constexpr uint8_t kWritesStackPointer = 2;
  const std::optional<Function> found = function_at(address);
  const int32_t size = found ? value_at(*found, found->frame_sizes, address) : -1;
  if (size < 0) return std::nullopt;
  return GoFrame{.name = found->name,
                 .entry = found->entry,
                 .end = found->end,
                 .address = address,
                 .size = size,
                 .is_outermost = (found->flags & kTopFrame) != 0,
                 .writes_stack_pointer = (found->flags & kWritesStackPointer) != 0};
} catch (const Damage&) {
  return std::nullopt;
}

}  // namespace flamekit
