#include "formats/interchange/otlp/stack_writer.h"

#include "base/text.h"
#include "formats/interchange/otlp/conventions.h"
#include "formats/shared/frames/mapped_code.h"

namespace flamekit::otlp {
namespace {

// Whether the module is only what its frame's type would give it again.
bool has_implied_module(const FrameInfo& frame, std::string_view type) {
  FrameInfo implied{.file = frame.file};
  apply_frame_type(type, implied);
  return frame.module == implied.module && frame.build_id.empty() && frame.mapping == Mapping{};
}

}  // namespace

StackWriter::StackWriter(WriteContext& context, DictionaryWriter& dictionary)
    : context_(context),
      dictionary_(dictionary),
      locations_(context.profile),
      location_indices_(locations_.size(), kUnwritten),
      stack_indices_(context.profile.stacks.size(), kUnwritten) {}

Index StackWriter::index_of_stack(StackId stack) {
  if (stack_indices_[stack] != kUnwritten) return stack_indices_[stack];
  StackMessage message;
  locations_.for_each_from_leaf(stack, [&](LocationId location) {
    Index& index = location_indices_[location];
    if (index == kUnwritten) index = write_location(location);
    message.locations.push_back(index);
  });
  return stack_indices_[stack] = dictionary_.add(std::move(message));
}

Index StackWriter::write_location(LocationId id) {
  std::vector<FrameId> frames = locations_.frames_of(id);
  const FrameInfo host = describe(context_.profile, frames.front());
  if (host.inlined || host.kind == FrameKind::waker) context_.lost.add(Detail::frame_kinds);
  if (frames.size() == 1 && awaits_symbol(host)) frames.clear();

  const std::string_view type = frame_type_of(host);
  Location location{.mapping = has_implied_module(host, type) ? 0 : write_mapping(host),
                    .address = host.address};
  if (!type.empty()) location.attributes.push_back(dictionary_.attribute({keys::kFrameType, type}));
  if (!frames.empty() && host.symbol_kind == SymbolKind::label && host.symbol.empty()) {
    location.attributes.push_back(
        dictionary_.attribute({keys::kIsLabel, "true", TagKind::boolean}));
  }
  for (; !frames.empty(); frames.pop_back()) {
    const FrameInfo frame = describe(context_.profile, frames.back());
    location.lines.push_back({write_function(frame), frame.line});
  }
  return dictionary_.add(std::move(location));
}

Index StackWriter::write_mapping(const FrameInfo& frame) {
  MappingMessage mapping{frame.mapping.start, frame.mapping.end, frame.mapping.file_offset,
                         dictionary_.text(frame.module)};
  std::string_view id = frame.build_id;
  std::string_view key;
  for (const BuildIdKind& kind : kBuildIdKinds) {
    if (take_prefix(id, kind.prefix)) key = kind.key;
  }
  if (!id.empty()) mapping.attributes.push_back(dictionary_.attribute({key, id}));
  return dictionary_.add(std::move(mapping));
}

Index StackWriter::write_function(const FrameInfo& frame) {
  return dictionary_.add(FunctionMessage{dictionary_.text(frame.name),
                                         dictionary_.text(frame.symbol),
                                         dictionary_.text(frame.file), frame.first_line});
}

}  // namespace flamekit::otlp
