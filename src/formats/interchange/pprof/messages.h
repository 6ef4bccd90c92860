// pprof's small messages, decoded. Text is still an index, and a reference still an id.
// Each parser throws protobuf::Malformed at a fault, and passes over fields that it does not know.
#pragma once

#include <string_view>
#include <vector>

#include "model/profile.h"

namespace flamekit::pprof {

struct ValueTypeMessage {
  uint64_t name = 0;
  uint64_t unit = 0;
};

struct LabelMessage {
  uint64_t key = 0;
  uint64_t text = 0;  // 0 if the label is a number
  int64_t number = 0;
  uint64_t unit = 0;
};

struct SampleMessage {
  std::vector<uint64_t> locations;  // leaf first
  std::vector<uint64_t> values;     // in two's complement
  std::vector<LabelMessage> labels;
};

struct MappingMessage {
  uint64_t id = 0;
  Mapping range;
  uint64_t path = 0;
  uint64_t build_id = 0;
};

struct LineMessage {
  uint64_t function = 0;
  uint32_t line = 0;
};

struct LocationMessage {
  uint64_t id = 0;
  uint64_t mapping = 0;
  uint64_t address = 0;
  std::vector<LineMessage> lines;  // each is inlined into the next
};

struct FunctionMessage {
  uint64_t id = 0;
  uint64_t name = 0;
  uint64_t system_name = 0;
  uint64_t file = 0;
  uint32_t first_line = 0;
};

ValueTypeMessage parse_value_type(std::string_view bytes);
MappingMessage parse_mapping(std::string_view bytes);
LocationMessage parse_location(std::string_view bytes);
FunctionMessage parse_function(std::string_view bytes);

// Replaces the contents of `sample`, so that one set of buffers serves a whole file.
void parse_sample(std::string_view bytes, SampleMessage& sample);

}  // namespace flamekit::pprof
