#include "formats/interchange/pprof/location_writer.h"

#include "base/module_kind.h"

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
      splits_(profile_.stacks.size(), {kEmptyStack, kEmptyStack}),
      function_ids_(profile_.functions.size()) {
  split_stacks();
  location_ids_ = IdVector<StackId, uint32_t>(locations_.size());
}

void LocationWriter::split_stacks() {
  const StackTable& stacks = profile_.stacks;
  for (const StackId stack : ids_of(stacks)) {
    if (stack == kEmptyStack) continue;
    const StackId parent = stacks.parent(stack);
    const FrameId frame = stacks.frame(stack);
    const bool joins = parent != kEmptyStack && can_inline(frame, stacks.frame(parent));
    const Split below = joins ? splits_[parent] : Split{kEmptyStack, parent};
    splits_[stack] = {locations_.intern(below.location, frame), below.rest};
  }
}

// A location has one address and one mapping.
bool LocationWriter::can_inline(FrameId inner, FrameId host) const {
  if (!profile_.frames[inner].inlined) return false;
  const FrameInfo callee = describe(profile_, inner);
  const FrameInfo caller = describe(profile_, host);
  return (callee.address == 0 || callee.address == caller.address) &&
         (callee.module.empty() || callee.module == caller.module);
}

void LocationWriter::copy_locations(StackId stack, std::vector<uint64_t>& ids) {
  ids.clear();
  for (; stack != kEmptyStack; stack = splits_[stack].rest) {
    const StackId location = splits_[stack].location;
    if (location_ids_[location] == 0) write_location(location);
    ids.push_back(location_ids_[location]);
  }
}

void LocationWriter::write_location(StackId location) {
  std::vector<FrameId> frames;
  locations_.copy_frames(location, frames);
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
