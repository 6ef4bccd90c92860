// What flamekit notes in a viewer's JSON file, in a member that the viewer ignores, so that the
// file reads back as what it was made from.
#pragma once

#include <optional>
#include <string>

#include "base/json_writer.h"
#include "formats/shared/json/json_value.h"
#include "formats/writer.h"

namespace flamekit {

struct Provenance {
  std::string metric;
  std::string unit;
  bool is_timed = true;  // else the file's times are made up

  // What was taken off every time. A viewer's doubles cannot tell nanoseconds apart past 2^53.
  Weight origin;

  static Provenance of(const WriteContext& context, bool is_timed);

  // Nothing if another program wrote the file.
  static std::optional<Provenance> read(const JsonObject& parent);

  // As a member of the open object.
  void write(JsonWriter& json) const;

  // Says so if the timeline is synthetic.
  std::string title(const WriteContext& context) const;
};

// Passes on the text so far, once there is enough of it.
void drain(JsonWriter& json, Output& output);

}  // namespace flamekit
