#include "formats/interchange/pprof/stack_reader.h"

#include "formats/shared/frames/mapped_code.h"

namespace flamekit::pprof {
namespace {

// Most writers fill in one of the two, or both alike. flamekit marks a name that was never a symbol
// with a system name that is present but empty.
void set_symbol(FrameInfo& frame, const FunctionMessage& function, const Document& document) {
  const std::string_view name = document.text(function.name);
  const std::string_view system_name = document.text(function.system_name);
  if (!name.empty() && function.system_name != 0 && name != system_name) {
    frame.name = name;
    frame.symbol = system_name;
    frame.symbol_kind = system_name.empty() ? SymbolKind::label : SymbolKind::system_name;
  } else {
    frame.name = {};
    frame.symbol = system_name.empty() ? name : system_name;
    frame.symbol_kind = SymbolKind::native;
  }
}

}  // namespace

StackReader::StackReader(ReadContext& context, const Document& document)
    : context_(context), document_(document), tokens_(document.locations().size(), kNo<StringId>) {}

// To the decoder, a location's text is its message.
StringId StackReader::token_of(uint64_t location, StackBatch& batch, Diagnostics& diagnostics) {
  const auto& locations = document_.locations();
  const std::optional<size_t> position = locations.position_of(location);
  if (!position) report_missing("location", location, diagnostics);
  StringId& token = position ? tokens_[*position] : token_of_missing_;
  if (token == kNo<StringId>) {
    token = id_at<StringId>(announced_++);
    batch.new_texts.push_back(position ? locations[*position] : "");
  }
  return token;
}

void StackReader::add(std::span<const uint64_t> leaf_first, StackBatch& batch,
                      Diagnostics& diagnostics) {
  StackBatch::Stack stack{.start = batch.tokens.size(), .size = leaf_first.size()};
  batch.tokens.resize(stack.start + stack.size);
  const auto counted = std::span(tokens_).first(document_.locations().counted());
  std::transform(leaf_first.begin(), leaf_first.end(), batch.tokens.rbegin(), [&](uint64_t id) {
    const bool is_at_hand = id - 1 < counted.size() && counted[id - 1] != kNo<StringId>;
    return is_at_hand ? counted[id - 1] : token_of(id, batch, diagnostics);
  });
  if (!batch.stacks.empty()) {
    const std::span tokens = batch.tokens_of(stack);
    const auto first_other = std::ranges::mismatch(tokens, batch.tokens_of(batch.stacks.back()));
    stack.shared = static_cast<size_t>(first_other.in1 - tokens.begin());
  }
  batch.stacks.push_back(stack);
}

std::span<const StackId> StackReader::decode(const StackBatch& batch) {
  return decoder_.decode(
      batch, [this](std::string_view text, auto& frames) { resolve(text, frames); },
      context_.profile);
}

void StackReader::resolve(std::string_view location, std::vector<FrameId>& frames) {
  auto [id, mapping_id, address, lines] = parse_location(location);
  const MappingMessage mapping = document_.mapping(mapping_id);
  FrameInfo frame{.module = document_.text(mapping.path),
                  .address = address,
                  .build_id = document_.text(mapping.build_id),
                  .mapping = mapping.range};
  if (lines.empty()) lines.emplace_back();
  for (; !lines.empty(); lines.pop_back()) {
    const FunctionMessage function = document_.function(lines.back().function);
    set_symbol(frame, function, document_);
    frame.file = document_.text(function.file);
    frame.first_line = function.first_line;
    frame.line = lines.back().line;
    frames.push_back(mapped_frame(context_.profile, frame));
    frame.inlined = true;
  }
}

}  // namespace flamekit::pprof
