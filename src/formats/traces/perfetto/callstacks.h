// Sampled stacks. Offline symbolization appends its names to the end of a trace, so frames and
// stacks are first kept as they were recorded, with ids of their own, and named last.
#pragma once

#include "formats/reader.h"
#include "formats/traces/perfetto/sequence.h"

namespace flamekit::perfetto {

class Callstacks {
 public:
  explicit Callstacks(ReadContext& context) : profile_(context.profile) {}

  // The recorded stack that `sequence` has interned under that id.
  StackId recorded(uint64_t id, Sequence& sequence);

  void read_symbols(Message symbols);

  // The profile's stack for each recorded one.
  IdVector<StackId, StackId> name_all();

 private:
  struct RecordedModule {
    StringId path{};
    StringId build_id{};
    Mapping mapping;
    uint64_t bias = 0;  // from an address in the file to one in memory

    auto key() const { return std::tie(path, build_id, mapping.start, bias); }
    bool operator==(const RecordedModule&) const = default;
  };

  struct Symbol {
    StringId name{};
    StringId file{};
    uint32_t line = 0;

    bool operator==(const Symbol&) const = default;
  };

  struct RecordedFrame {
    ModuleId module{};
    uint64_t address = 0;  // in the file
    Symbol symbol;

    auto key() const { return std::tie(module, address, symbol.name, symbol.file, symbol.line); }
    bool operator==(const RecordedFrame&) const = default;
  };

  FrameId recorded_frame(uint64_t id, Sequence& sequence);
  ModuleId recorded_module(Message mapping, const Sequence& sequence);
  StringId build_id(std::string_view bytes);

  // Root first.
  std::vector<FrameId> name(const RecordedFrame& frame);

  ProfileBuilder& profile_;
  StringTable texts_;
  Dictionary<ModuleId, RecordedModule> modules_;
  Dictionary<FrameId, RecordedFrame> frames_;
  StackTable stacks_;
  // By path, build id and address. Each was inlined into the next.
  HashMap<std::tuple<StringId, StringId, uint64_t>, std::vector<Symbol>> symbols_;
};

}  // namespace flamekit::perfetto
