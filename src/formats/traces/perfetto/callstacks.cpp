#include "formats/traces/perfetto/callstacks.h"

#include <fmt/format.h>

#include "base/text.h"
#include "formats/shared/frames/mapped_code.h"
#include "formats/traces/perfetto/fields.h"

namespace flamekit::perfetto {
namespace {

constexpr std::string_view kKernelPath = "/kernel";

// A path is interned part by part. One such as `[vdso]` is no file's, and has no root.
std::string mapping_path(Message mapping, const Sequence& sequence) {
  std::string path;
  for (const uint64_t id : mapping.integers(memory_mapping::kPathPart)) {
    const std::string_view part = sequence.text(interned::kMappingPath, id);
    const bool needs_slash = !part.starts_with('/') && !(path.empty() && part.starts_with('['));
    path.append(needs_slash ? "/" : "").append(part);
  }
  return path;
}

}  // namespace

StackId Callstacks::recorded(uint64_t id, Sequence& sequence) {
  const auto known = sequence.known_callstacks.find(id);
  if (known != sequence.known_callstacks.end()) return known->second;
  StackId stack = kEmptyStack;
  for (const uint64_t frame :
       sequence.message(interned::kCallstack, id).integers(callstack::kFrame)) {
    stack = stacks_.intern(stack, recorded_frame(frame, sequence));
  }
  return sequence.known_callstacks[id] = stack;
}

FrameId Callstacks::recorded_frame(uint64_t id, Sequence& sequence) {
  const auto known = sequence.known_frames.find(id);
  if (known != sequence.known_frames.end()) return known->second;
  const Message frame = sequence.message(interned::kFrame, id);
  const auto text = [&](uint32_t table, uint32_t field) {
    return texts_.intern(sequence.text(table, frame.integer(field)));
  };
  const Message mapping =
      sequence.message(interned::kMapping, frame.integer(stack_frame::kMapping));
  return sequence.known_frames[id] =
             frames_.intern({.module = recorded_module(mapping, sequence),
                             .address = frame.integer(stack_frame::kAddress),
                             .symbol = {text(interned::kFunctionName, stack_frame::kFunctionName),
                                        text(interned::kSourcePath, stack_frame::kSourcePath),
                                        static_cast<uint32_t>(frame.integer(stack_frame::kLine))}});
}

ModuleId Callstacks::recorded_module(Message mapping, const Sequence& sequence) {
  using namespace memory_mapping;
  const Mapping range{mapping.integer(kStart), mapping.integer(kEnd),
                      mapping.integer(kExactOffset)};
  // A library inside an APK starts at an offset of its own.
  const uint64_t offset_in_library = range.file_offset - mapping.integer(kStartOffset);
  return modules_.intern(
      {.path = texts_.intern(mapping_path(mapping, sequence)),
       .build_id = build_id(sequence.text(interned::kBuildId, mapping.integer(kBuildId))),
       .mapping = range,
       .bias = range.start - offset_in_library - mapping.integer(kLoadBias)});
}

// Chromium writes digits, and Android the bytes themselves.
StringId Callstacks::build_id(std::string_view bytes) {
  if (consists_of(bytes, is_hex)) return texts_.intern(bytes);
  std::string digits;
  for (const char byte : bytes) digits += fmt::format("{:02x}", static_cast<uint8_t>(byte));
  return texts_.intern(digits);
}

void Callstacks::read_symbols(Message symbols) {
  const StringId path = texts_.intern(symbols.text(module_symbols::kPath));
  const StringId build = build_id(symbols.text(module_symbols::kBuildId));
  for (const Field& address : symbols) {
    if (address.number != module_symbols::kAddress) continue;
    std::vector<Symbol> lines;
    for (const Field& field : Message(address)) {
      if (field.number != address_symbols::kLine) continue;
      const Message line(field);
      lines.push_back({texts_.intern(line.text(symbol_line::kFunction)),
                       texts_.intern(line.text(symbol_line::kFile)),
                       static_cast<uint32_t>(line.integer(symbol_line::kNumber))});
    }
    if (lines.empty()) continue;
    symbols_[{path, build, Message(address).integer(address_symbols::kAddress)}] = std::move(lines);
  }
}

std::vector<FrameId> Callstacks::name(const RecordedFrame& frame) {
  const RecordedModule& module = modules_[frame.module];
  const auto found = symbols_.find(std::tuple(module.path, module.build_id, frame.address));
  const auto symbols =
      found == symbols_.end() ? std::span(&frame.symbol, 1) : std::span(found->second);
  const std::string_view path = texts_[module.path];

  std::vector<FrameId> named;
  for (size_t left = symbols.size(); left > 0; --left) {
    const Symbol& symbol = symbols[left - 1];
    named.push_back(
        mapped_frame(profile_, {.symbol = texts_[symbol.name],
                                .module = path,
                                .file = texts_[symbol.file],
                                .line = symbol.line,
                                .address = frame.address + module.bias,
                                .build_id = texts_[module.build_id],
                                .mapping = module.mapping,
                                .kind = path == kKernelPath ? FrameKind::kernel : FrameKind::user,
                                .inlined = !named.empty()}));
  }
  return named;
}

IdVector<StackId, StackId> Callstacks::name_all() {
  IdVector<FrameId, std::vector<FrameId>> frames;
  for (const RecordedFrame& frame : frames_) frames.add(name(frame));

  IdVector<StackId, StackId> stacks(stacks_.size(), kEmptyStack);
  for (const StackId recorded : ids_of(stacks_)) {
    if (recorded == kEmptyStack) continue;
    StackId stack = stacks[stacks_.parent(recorded)];
    for (const FrameId frame : frames[stacks_.frame(recorded)])
      stack = profile_.stack(stack, frame);
    stacks[recorded] = stack;
  }
  return stacks;
}

}  // namespace flamekit::perfetto
