// The messages as OTLP's JSON: keys in camel case, and 64-bit numbers as strings.
#pragma once

#include "base/json_reader.h"
#include "formats/interchange/otlp/message.h"
#include "io/output.h"

namespace flamekit::otlp {

struct JsonFindings {
  bool is_before_1_8 = false;
  bool has_other_signals = false;  // traces, metrics or logs
};

// Reads the next value. Throws Damage, and `data` then has what came before.
void decode_json(JsonReader& json, ProfilesData& data, JsonFindings& findings);

// As one line.
void encode_json(const ProfilesData& data, Output& output);

}  // namespace flamekit::otlp
