#include "formats/interchange/pprof/messages.h"

#include "base/protobuf.h"
#include "formats/interchange/pprof/schema.h"

namespace flamekit::pprof {
namespace {

// Java's profilers write negative lines for native code.
uint32_t line_or_none(uint64_t line) { return line > UINT32_MAX ? 0 : static_cast<uint32_t>(line); }

LabelMessage parse_label(std::string_view bytes) {
  LabelMessage label;
  for (const protobuf::Field& field : protobuf::Message(bytes)) {
    switch (LabelField{field.number}) {
      case LabelField::key: label.key = field.checked_value(); break;
      case LabelField::text: label.text = field.checked_value(); break;
      case LabelField::number: label.number = field.checked_signed_value(); break;
      case LabelField::unit: label.unit = field.checked_value(); break;
    }
  }
  return label;
}

LineMessage parse_line(std::string_view bytes) {
  LineMessage line;
  for (const protobuf::Field& field : protobuf::Message(bytes)) {
    switch (LineField{field.number}) {
      case LineField::function: line.function = field.checked_value(); break;
      case LineField::line: line.line = line_or_none(field.checked_value()); break;
    }
  }
  return line;
}

}  // namespace

ValueTypeMessage parse_value_type(std::string_view bytes) {
  ValueTypeMessage type;
  for (const protobuf::Field& field : protobuf::Message(bytes)) {
    switch (ValueTypeField{field.number}) {
      case ValueTypeField::name: type.name = field.checked_value(); break;
      case ValueTypeField::unit: type.unit = field.checked_value(); break;
    }
  }
  return type;
}

MappingMessage parse_mapping(std::string_view bytes) {
  MappingMessage mapping;
  for (const protobuf::Field& field : protobuf::Message(bytes)) {
    switch (MappingField{field.number}) {
      case MappingField::id: mapping.id = field.checked_value(); break;
      case MappingField::start: mapping.range.start = field.checked_value(); break;
      case MappingField::end: mapping.range.end = field.checked_value(); break;
      case MappingField::file_offset: mapping.range.file_offset = field.checked_value(); break;
      case MappingField::path: mapping.path = field.checked_value(); break;
      case MappingField::build_id: mapping.build_id = field.checked_value(); break;
      default: break;  // the flags only sum up the locations
    }
  }
  return mapping;
}

LocationMessage parse_location(std::string_view bytes) {
  LocationMessage location;
  for (const protobuf::Field& field : protobuf::Message(bytes)) {
    switch (LocationField{field.number}) {
      case LocationField::id: location.id = field.checked_value(); break;
      case LocationField::mapping: location.mapping = field.checked_value(); break;
      case LocationField::address: location.address = field.checked_value(); break;
      case LocationField::line: location.lines.push_back(parse_line(field.checked_bytes())); break;
    }
  }
  return location;
}

FunctionMessage parse_function(std::string_view bytes) {
  FunctionMessage function;
  for (const protobuf::Field& field : protobuf::Message(bytes)) {
    switch (FunctionField{field.number}) {
      case FunctionField::id: function.id = field.checked_value(); break;
      case FunctionField::name: function.name = field.checked_value(); break;
      case FunctionField::system_name: function.system_name = field.checked_value(); break;
      case FunctionField::file: function.file = field.checked_value(); break;
      case FunctionField::first_line:
        function.first_line = line_or_none(field.checked_value());
        break;
    }
  }
  return function;
}

void parse_sample(std::string_view bytes, SampleMessage& sample) {
  sample.locations.clear();
  sample.values.clear();
  sample.labels.clear();
  for (const protobuf::Field& field : protobuf::Message(bytes)) {
    switch (SampleField{field.number}) {
      case SampleField::location: field.append_integers(sample.locations); break;
      case SampleField::value: field.append_integers(sample.values); break;
      case SampleField::label: sample.labels.push_back(parse_label(field.checked_bytes())); break;
    }
  }
}

}  // namespace flamekit::pprof
