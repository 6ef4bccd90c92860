#include "formats/interchange/pprof/document.h"

#include <fmt/format.h>

#include "io/byte_stream.h"

namespace flamekit::pprof {
namespace {

constexpr Reason kMissingEntry{Severity::skipped, "missing-entry",
                               "names are missing, as the profile lacks an entry that it refers to",
                               "its weight is kept; save or copy the profile again"};
constexpr Reason kRepeatedId{Severity::skipped, "repeated-id", "two entries have the same id",
                             "if files were joined with cat, pass them as separate inputs"};

struct WholeFields {
  size_t size = 0;
  bool ends_in_garbage = false;  // and not in a field that more bytes would complete
};

WholeFields measure_whole_fields(std::string_view bytes) {
  WholeFields whole;
  try {
    for (std::string_view rest = bytes; !rest.empty();) {
      protobuf::take_field(rest);
      whole.size = bytes.size() - rest.size();
    }
  } catch (const protobuf::CutOff&) {
    return whole;
  } catch (const protobuf::Malformed&) {
    whole.ends_in_garbage = true;
  }
  return whole;
}

}  // namespace

template <class Visit>
void Document::visit_records(const Block& block, Diagnostics& diagnostics, Visit visit) {
  for (std::string_view rest = block.bytes; !rest.empty();) {
    const Place place = Place::byte(block.offset + block.bytes.size() - rest.size());
    const protobuf::Field field = protobuf::take_field(rest);
    try {
      visit(field, place);
    } catch (const protobuf::Malformed&) {
      diagnostics.report(kDamaged, place, "a record is malformed");
    }
  }
}

Document::Document(ReadContext& context) : diagnostics_(context.diagnostics) {
  context.salvage([&] { read_blocks(context.input, context.options.block_bytes); });
}

Document::Document(std::vector<std::string> blocks, Diagnostics& diagnostics)
    : diagnostics_(diagnostics) {
  for (std::string& bytes : blocks) {
    blocks_.push_back({0, std::move(bytes)});
    visit_records(blocks_.back(), diagnostics_,
                  [this](const auto& field, Place) { index(field, {}); });
  }
}

// Blocks, unlike one growing buffer, never move, and need no more memory than the file has bytes.
void Document::read_blocks(Input& input, size_t block_bytes) {
  constexpr size_t kMostBlockBytes = size_t{64} * 1024;
  ByteStream stream(input, std::min(block_bytes, kMostBlockBytes));
  for (size_t wanted = 1; !stream.at_end();) {
    const std::string_view window = stream.peek(wanted);
    if (window.size() < wanted) throw Damage::cut_off(stream.offset());
    const WholeFields whole = measure_whole_fields(window);
    blocks_.push_back({stream.offset(), std::string(window.substr(0, whole.size))});
    visit_records(blocks_.back(), diagnostics_,
                  [this](const auto& field, Place place) { index(field, place); });
    stream.skip(whole.size);
    if (whole.ends_in_garbage) throw Damage(stream.offset(), "no field starts here");
    wanted = window.size() - whole.size + 1;
  }
}

template <class Entry>
void Document::define(EntryTable<Entry>& table, uint64_t id, const Entry& entry, Place place) {
  if (!table.add(id, entry)) diagnostics_.report(kRepeatedId, place);
}

void Document::index(const protobuf::Field& field, Place place) {
  switch (ProfileField{field.number}) {
    case ProfileField::mapping: {
      const MappingMessage entry = parse_mapping(field.checked_bytes());
      return define(mappings_, entry.id, entry, place);
    }
    case ProfileField::function: {
      const FunctionMessage entry = parse_function(field.checked_bytes());
      return define(functions_, entry.id, entry, place);
    }
    case ProfileField::location:
      return define(locations_, parse_location(field.checked_bytes()).id, field.checked_bytes(),
                    place);
    case ProfileField::string: return strings_.push_back(field.checked_bytes());
    case ProfileField::sample_type:
      return header_.sample_types.push_back(parse_value_type(field.checked_bytes()));
    case ProfileField::comment: return field.append_integers(header_.comments);
    case ProfileField::default_sample_type:
      header_.default_sample_type = field.checked_value();
      break;
    case ProfileField::period_type:
      header_.period_type = parse_value_type(field.checked_bytes());
      break;
    case ProfileField::period: header_.period = field.checked_signed_value(); break;
    case ProfileField::time: header_.time = field.checked_signed_value(); break;
    case ProfileField::duration: header_.duration = field.checked_signed_value(); break;
    case ProfileField::drop_frames: header_.drop_frames = field.checked_value(); break;
    case ProfileField::sample:
    case ProfileField::keep_frames:
    case ProfileField::doc_url: break;
  }
}

void Document::visit_samples(size_t block, Diagnostics& diagnostics,
                             const std::function<void(const SampleMessage&, Place)>& visit) const {
  SampleMessage sample;
  visit_records(blocks_[block], diagnostics, [&](const protobuf::Field& field, Place place) {
    if (ProfileField{field.number} != ProfileField::sample) return;
    parse_sample(field.checked_bytes(), sample);
    visit(sample, place);
  });
}

void report_missing(std::string_view kind, uint64_t id, Diagnostics& diagnostics) {
  diagnostics.report(kMissingEntry, {}, fmt::format("{} {}", kind, id));
}

std::string_view Document::text(uint64_t index) const {
  if (index == 0) return {};
  if (index < strings_.size()) return strings_[index];
  report_missing("string", index, diagnostics_);
  return {};
}

FunctionMessage Document::function(uint64_t id) const {
  if (const auto position = functions_.position_of(id)) return functions_[*position];
  if (id != 0) report_missing("function", id, diagnostics_);
  return {};
}

MappingMessage Document::mapping(uint64_t id) const {
  const auto position = mappings_.position_of(id);
  return position ? mappings_[*position] : MappingMessage{};
}

}  // namespace flamekit::pprof
