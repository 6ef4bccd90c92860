#include "formats/interchange/otlp/stack_reader.h"

#include "formats/interchange/otlp/conventions.h"
#include "formats/shared/frames/mapped_code.h"

namespace flamekit::otlp {
namespace {

uint32_t as_line(int64_t number) {
  return std::in_range<uint32_t>(number) ? static_cast<uint32_t>(number) : 0;
}

// Most writers fill in one of the two, or both alike.
void set_symbol(FrameInfo& frame, std::string_view name, std::string_view system_name) {
  if (!name.empty() && !system_name.empty() && name != system_name) {
    frame.name = name;
    frame.symbol = system_name;
    frame.symbol_kind = SymbolKind::system_name;
  } else {
    frame.symbol = name.empty() ? system_name : name;
  }
}

}  // namespace

StackId StackReader::stack(Index index) {
  if (const auto known = stacks_.find(index); known != stacks_.end()) return known->second;
  const std::vector<Index>& leaf_first =
      tables_.at(tables_.dictionary().stacks, index, "stack").locations;
  StackId top = kEmptyStack;
  uint64_t depth = 0;
  for (size_t i = leaf_first.size(); i-- > 0;) {
    const std::vector<FrameId>& frames = frames_of(leaf_first[i]);
    context_.input.limits().check_depth(depth += frames.size());
    for (const FrameId frame : frames) top = context_.profile.stack(top, frame);
  }
  return stacks_[index] = top;
}

const std::vector<FrameId>& StackReader::frames_of(Index location) {
  std::vector<FrameId>& frames = locations_[location];
  if (frames.empty()) {
    frames = resolve(tables_.at(tables_.dictionary().locations, location, "location"));
  }
  return frames;
}

std::vector<FrameId> StackReader::resolve(const Location& location) {
  const DictionaryMessage& dictionary = tables_.dictionary();
  const MappingMessage& mapping = tables_.at(dictionary.mappings, location.mapping, "mapping");
  const std::string build_id = build_id_of(mapping);
  const std::string_view type = tables_.value_among(location.attributes, keys::kFrameType);
  const bool is_label = tables_.value_among(location.attributes, keys::kIsLabel) == "true";

  std::vector<FrameId> frames;
  for (size_t i = std::max<size_t>(location.lines.size(), 1); i-- > 0;) {
    const Line line = location.lines.empty() ? Line() : location.lines[i];
    const FunctionMessage& function = tables_.at(dictionary.functions, line.function, "function");
    FrameInfo frame{.module = tables_.text(mapping.path),
                    .file = tables_.text(function.file),
                    .first_line = as_line(function.first_line),
                    .line = as_line(line.line),
                    .address = location.address,
                    .build_id = build_id,
                    .mapping = {mapping.start, mapping.end, mapping.file_offset},
                    .inlined = !frames.empty()};
    apply_frame_type(type, frame);
    if (is_label) {
      frame.name = tables_.text(function.name);
      frames.push_back(context_.profile.frame(frame));
    } else {
      set_symbol(frame, tables_.text(function.name), tables_.text(function.system_name));
      frames.push_back(mapped_frame(context_.profile, frame));
    }
  }
  return frames;
}

std::string StackReader::build_id_of(const MappingMessage& mapping) const {
  for (const auto& [key, prefix] : kBuildIdKinds) {
    const std::string_view id = tables_.value_among(mapping.attributes, key);
    if (!id.empty()) return std::string(prefix).append(id);
  }
  return "";
}

}  // namespace flamekit::otlp
