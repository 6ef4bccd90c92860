#include "record/runtimes/python/code_cache.h"

#include "record/runtimes/python/line_table.h"

namespace flamekit::runtimes::python {

void CodeCache::start_sample() {
  meter_.clear_if_full(codes_);
  ++sample_;
}

std::optional<FrameId> CodeCache::locate(ProcessMemory& memory, const RawFrame& frame) {
  Code* const code = find(memory, frame.code);
  // From 3.13 on, the interpreter puts a frame of its own under a constructor's.
  if (code == nullptr || (code->file == "__init__" && code->name == "__init__")) {
    return std::nullopt;
  }
  const int64_t instruction = std::max<int64_t>(instruction_of(memory, frame), -1);
  const auto key = static_cast<uint64_t>(instruction);
  if (const auto known = code->locations.find(key); known != code->locations.end()) {
    return known->second;
  }
  memory.spend(code->bytes() / ProcessMemory::kBytesPerRead);  // they are gone through again
  const bool has_started = instruction >= 0;
  const uint32_t line = has_started ? line_of_instruction(layout_.minor_version, code->line_table,
                                                          code->first_line, key)
                                    : code->first_line;
  meter_.add_entry();
  // The file is the module, which keeps one file's `<module>` or `main` apart from another's.
  return code->locations[key] =
             session_.locate_named(code->file, {code->name, code->file, code->first_line, line});
}

CodeCache::Code* CodeCache::find(ProcessMemory& memory, uint64_t address) {
  const auto known = codes_.find(address);
  Code* code = known != codes_.end() ? known->second.get() : nullptr;
  if (code != nullptr && code->last_sample == sample_) return code;

  if (!fields_.read(memory, address, layout_.code.line_table) ||
      !is_code_type(memory, fields_.at(layout_.object.type))) {
    return nullptr;
  }
  if (code == nullptr || !is_unchanged(memory, *code)) {
    std::optional<Code> loaded = load(memory);
    if (!loaded) return nullptr;
    meter_.add_entry(sizeof(Code) + loaded->bytes());
    code = (codes_[address] = std::make_unique<Code>(*std::move(loaded))).get();
  }
  code->last_sample = sample_;
  ++code->samples;
  return code;
}

// By its name, as a program that embeds the library may have a copy of the symbol `PyCode_Type`.
bool CodeCache::is_code_type(ProcessMemory& memory, uint64_t type) {
  if (!code_type_) {
    constexpr std::string_view kName("code\0", 5);
    const uint64_t name = memory.word(type + layout_.object.type_name);
    if (memory.bytes(name, kName.size()) == kName) code_type_ = type;
  }
  return type == code_type_;
}

bool CodeCache::is_unchanged(ProcessMemory& memory, const Code& code) const {
  const auto& offsets = layout_.code;
  if (fields_.between(offsets.first_line, offsets.line_table) != code.constants) return false;
  // From 3.12 on, those fields include a serial number. Before, a new object's strings may have
  // taken the old ones' addresses too. They lie on other pages, so they are read only now and then
  // once the object has shown that it lasts.
  constexpr uint64_t kYoungSamples = 256;
  constexpr uint64_t kSamplesPerLook = 16;
  const bool is_trusted = code.samples > kYoungSamples && code.samples % kSamplesPerLook != 0;
  if (layout_.minor_version >= 12 || is_trusted) return true;
  return read_str(memory, layout_, fields_.at(offsets.name)) == code.name &&
         read_str(memory, layout_, fields_.at(offsets.file)) == code.file;
}

std::optional<CodeCache::Code> CodeCache::load(ProcessMemory& memory) const {
  const auto& offsets = layout_.code;
  std::optional<std::string> name = read_str(memory, layout_, fields_.at(offsets.name));
  std::optional<std::string> file = read_str(memory, layout_, fields_.at(offsets.file));
  std::optional<std::string> lines = read_bytes(memory, layout_, fields_.at(offsets.line_table));
  if (!name || !file || !lines) return std::nullopt;
  return Code{.constants = std::string(fields_.between(offsets.first_line, offsets.line_table)),
              .name = *std::move(name),
              .file = *std::move(file),
              .first_line = fields_.at<uint32_t>(offsets.first_line),
              .line_table = *std::move(lines)};
}

// Negative before the first.
int64_t CodeCache::instruction_of(ProcessMemory& memory, const RawFrame& frame) const {
  if (layout_.minor_version == 10) return static_cast<int32_t>(frame.instruction);
  uint64_t bytecode = frame.code + layout_.code.bytecode;
  if (frame.copy_index != 0) {
    // A count, and then the address of each copy.
    const uint64_t copies = memory.word(frame.code + layout_.code.copies);
    bytecode = memory.word(copies + 8 + uint64_t{8} * frame.copy_index);
  }
  return static_cast<int64_t>(frame.instruction - bytecode) / 2;
}

}  // namespace flamekit::runtimes::python
