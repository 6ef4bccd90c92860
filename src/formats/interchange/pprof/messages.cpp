#include "formats/interchange/pprof/messages.h"

#include "formats/interchange/pprof/fields.h"
#include "formats/interchange/pprof/schema.h"

namespace flamekit::pprof {
namespace {

// Java's profilers write negative lines for native code.
uint32_t line_or_none(uint64_t line) { return line > UINT32_MAX ? 0 : static_cast<uint32_t>(line); }

LabelMessage parse_label(std::string_view bytes) {
  LabelMessage label;
  visit_fields<LabelField>(bytes, [&](const auto& field) {
    switch (field.tag()) {
      case LabelField::key: label.key = field.number(); break;
      case LabelField::text: label.text = field.number(); break;
      case LabelField::number: label.number = field.signed_number(); break;
      case LabelField::unit: label.unit = field.number(); break;
    }
  });
  return label;
}

LineMessage parse_line(std::string_view bytes) {
  LineMessage line;
  visit_fields<LineField>(bytes, [&](const auto& field) {
    switch (field.tag()) {
      case LineField::function: line.function = field.number(); break;
      case LineField::line: line.line = line_or_none(field.number()); break;
    }
  });
  return line;
}

}  // namespace

ValueTypeMessage parse_value_type(std::string_view bytes) {
  ValueTypeMessage type;
  visit_fields<ValueTypeField>(bytes, [&](const auto& field) {
    switch (field.tag()) {
      case ValueTypeField::name: type.name = field.number(); break;
      case ValueTypeField::unit: type.unit = field.number(); break;
    }
  });
  return type;
}

MappingMessage parse_mapping(std::string_view bytes) {
  MappingMessage mapping;
  visit_fields<MappingField>(bytes, [&](const auto& field) {
    switch (field.tag()) {
      case MappingField::id: mapping.id = field.number(); break;
      case MappingField::start: mapping.range.start = field.number(); break;
      case MappingField::end: mapping.range.end = field.number(); break;
      case MappingField::file_offset: mapping.range.file_offset = field.number(); break;
      case MappingField::path: mapping.path = field.number(); break;
      case MappingField::build_id: mapping.build_id = field.number(); break;
      default: break;  // the flags only sum up the locations
    }
  });
  return mapping;
}

LocationMessage parse_location(std::string_view bytes) {
  LocationMessage location;
  visit_fields<LocationField>(bytes, [&](const auto& field) {
    switch (field.tag()) {
      case LocationField::id: location.id = field.number(); break;
      case LocationField::mapping: location.mapping = field.number(); break;
      case LocationField::address: location.address = field.number(); break;
      case LocationField::line: location.lines.push_back(parse_line(field.bytes())); break;
    }
  });
  return location;
}

FunctionMessage parse_function(std::string_view bytes) {
  FunctionMessage function;
  visit_fields<FunctionField>(bytes, [&](const auto& field) {
    switch (field.tag()) {
      case FunctionField::id: function.id = field.number(); break;
      case FunctionField::name: function.name = field.number(); break;
      case FunctionField::system_name: function.system_name = field.number(); break;
      case FunctionField::file: function.file = field.number(); break;
      case FunctionField::first_line: function.first_line = line_or_none(field.number()); break;
    }
  });
  return function;
}

void parse_sample(std::string_view bytes, SampleMessage& sample) {
  sample.locations.clear();
  sample.values.clear();
  sample.labels.clear();
  visit_fields<SampleField>(bytes, [&](const auto& field) {
    switch (field.tag()) {
      case SampleField::location: field.append_numbers(sample.locations); break;
      case SampleField::value: field.append_numbers(sample.values); break;
      case SampleField::label: sample.labels.push_back(parse_label(field.bytes())); break;
    }
  });
}

}  // namespace flamekit::pprof
