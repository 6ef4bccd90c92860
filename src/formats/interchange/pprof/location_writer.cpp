#include "formats/interchange/pprof/location_writer.h"

#include "base/module_kind.h"
#include "formats/shared/frames/mapped_code.h"

namespace flamekit::pprof {
namespace {

// pprof has no kinds of frame, but a module's path may tell.
bool keeps_its_kind(const FrameInfo& frame) {
  switch (frame.kind) {
    case FrameKind::kernel: return is_kernel_module(frame.module);
    case FrameKind::jit: return is_jit_module(frame.module);
    case FrameKind::waker: return false;
    case FrameKind::user:
    case FrameKind::group: break;
  }
  return true;
}

}  // namespace

LocationWriter::LocationWriter(WriteContext& context, Encoder& encoder)
    : context_(context),
      profile_(context.profile),
      encoder_(encoder),
      mappings_(profile_, encoder),
      locations_(profile_),
      location_ids_(locations_.size()),
      function_ids_(profile_.functions.size()) {}

void LocationWriter::copy_locations(StackId stack, std::vector<uint64_t>& ids) {
  ids.clear();
  locations_.for_each_from_leaf(stack, [&](LocationId location) {
    if (location_ids_[location] == 0) write_location(location);
    ids.push_back(location_ids_[location]);
  });
}

void LocationWriter::write_location(LocationId location) {
  std::vector<FrameId> frames = locations_.frames_of(location);
  const FrameInfo host = describe(profile_, frames.front());
  const ModuleId module = profile_.functions[profile_.frames[frames.front()].function].module;
  if (host.inlined || !keeps_its_kind(host)) context_.lost.add(Detail::frame_kinds);
  if (frames.size() == 1 && awaits_symbol(host)) frames.clear();

  location_ids_[location] = ++written_locations_;
  protobuf::Builder<LocationField> message;
  message.number(LocationField::id, written_locations_)
      .number(LocationField::mapping, mappings_.id_of(module))
      .number(LocationField::address, mappings_.address_in(module, host.address));
  for (; !frames.empty(); frames.pop_back()) {
    const Frame& frame = profile_.frames[frames.back()];
    protobuf::Builder<LineField> line;
    line.number(LineField::function, function_id(frame.function))
        .number(LineField::line, frame.line);
    message.message(LocationField::line, line);
  }
  encoder_.bytes(ProfileField::location, message.bytes());
}

// A symbol that equals its name is empty, as it must be: pprof would shorten such a name. A label's
// is empty too, but present, which tells our reader to leave the name as it is.
uint64_t LocationWriter::function_id(FunctionId id) {
  if (function_ids_[id] != 0) return function_ids_[id];
  const Function& function = profile_.functions[id];
  const bool is_label = function.symbol_kind == SymbolKind::label && function.symbol == StringId{};
  protobuf::Builder<FunctionField> message;
  message.number(FunctionField::id, ++written_functions_)
      .number(FunctionField::name, encoder_.text(profile_.strings[function.name]))
      .number(FunctionField::system_name, is_label
                                              ? encoder_.present_text("")
                                              : encoder_.text(profile_.symbols[function.symbol]))
      .number(FunctionField::file, encoder_.text(profile_.strings[function.file]))
      .number(FunctionField::first_line, function.first_line);
  encoder_.bytes(ProfileField::function, message.bytes());
  return function_ids_[id] = written_functions_;
}

}  // namespace flamekit::pprof
