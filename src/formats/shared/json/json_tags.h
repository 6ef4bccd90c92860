// Tags to and from the members of a JSON object.
#pragma once

#include "base/json_reader.h"
#include "base/json_writer.h"
#include "formats/tag_maker.h"

namespace flamekit {

// Reads the next value as a tag. The result is valid until the reader reads another string.
TagInfo read_json_tag(JsonReader& json, std::string_view name);

// Reads the next object, adding each member to `rest`.
TagSetId read_json_tags(JsonReader& json, TagMaker& tags, TagSetId rest = kNoTags);

// Always valid JSON: a value that is not what its kind says is written as a string.
void write_tag_value(JsonWriter& json, const TagInfo& tag);

}  // namespace flamekit
