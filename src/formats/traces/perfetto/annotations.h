// An event's arguments as tags. A dictionary or an array becomes one tag, in JSON.
#pragma once

#include "formats/tag_maker.h"
#include "formats/traces/perfetto/sequence.h"

namespace flamekit::perfetto {

// True for the fields of a track event that `add_argument` reads.
bool is_argument(const Field& field);

TagSetId add_argument(TagMaker& tags, TagSetId rest, const Field& field, const Sequence& sequence);

struct Annotation {
  std::string_view name;
  std::string value;
  TagKind kind = TagKind::json;
};

Annotation read_annotation(Message message, const Sequence& sequence);

}  // namespace flamekit::perfetto
