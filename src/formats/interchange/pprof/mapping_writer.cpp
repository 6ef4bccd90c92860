#include "formats/interchange/pprof/mapping_writer.h"

#include <utility>

#include "base/text.h"
#include "formats/shared/frames/mapped_code.h"

namespace flamekit::pprof {
namespace {

// Where an x86-64 program that cannot be moved lies, so its addresses come out as they went in.
constexpr uint64_t kFirstBase = 0x40'0000;
constexpr uint64_t kBaseStep = uint64_t{1} << 32;

bool is_file_relative(const Mapping& mapping) {
  return mapping.start == mapping.file_offset && mapping.start < mapping.end &&
         mapping.end <= kBaseStep;
}

bool is_program(std::string_view path) {
  return is_mapped_file(path) && !path.ends_with(".so") && !contains(path, ".so.") &&
         !path.ends_with(".dylib") && !path.ends_with(".dll");
}

}  // namespace

MappingWriter::MappingWriter(const Profile& profile, Encoder& encoder)
    : profile_(profile), entries_(profile.modules.size()) {
  uint64_t count = 0;
  for (const ModuleId module : used_modules()) {
    // File offsets overlap, so each file gets a stretch of memory to itself again.
    if (is_file_relative(profile.modules[module].mapping)) {
      entries_[module].shift = kFirstBase + count * kBaseStep;
    }
    entries_[module].id = ++count;
    write(module, encoder);
  }
}

// pprof takes the first for the program.
std::vector<ModuleId> MappingWriter::used_modules() {
  std::vector<ModuleId> used;
  for (const FrameId frame : ids_of(profile_.frames)) {
    const ModuleId module = profile_.functions[profile_.frames[frame].function].module;
    if (profile_.modules[module] == Module{}) continue;
    Entry& entry = entries_[module];
    if (!std::exchange(entry.is_used, true)) used.push_back(module);
    entry.has_bare_addresses = entry.has_bare_addresses || awaits_symbol(describe(profile_, frame));
  }
  std::stable_partition(used.begin(), used.end(), [&](ModuleId module) {
    return is_program(profile_.strings[profile_.modules[module].path]);
  });
  return used;
}

void MappingWriter::write(ModuleId id, Encoder& encoder) const {
  const Module& module = profile_.modules[id];
  const Entry& entry = entries_[id];
  protobuf::Builder<MappingField> message;
  message.number(MappingField::id, entry.id)
      .number(MappingField::start, module.mapping.start + entry.shift)
      .number(MappingField::end, module.mapping.end + entry.shift)
      .number(MappingField::file_offset, module.mapping.file_offset)
      .number(MappingField::path, encoder.text(profile_.strings[module.path]))
      .number(MappingField::build_id, encoder.text(profile_.strings[module.build_id]))
      // Without this flag pprof looks for the binary, and names its addresses anew.
      .number(MappingField::has_functions, entry.has_bare_addresses ? 0 : 1);
  encoder.bytes(ProfileField::mapping, message.bytes());
}

uint64_t MappingWriter::address_in(ModuleId module, uint64_t address) const {
  const bool moves = holds(profile_.modules[module].mapping, address);
  return moves ? address + entries_[module].shift : address;
}

}  // namespace flamekit::pprof
