// The named values that follow a record's own fields.
#pragma once

#include <optional>

#include "formats/tag_maker.h"
#include "formats/traces/fxt/provider.h"

namespace flamekit::fxt {

struct Argument {
  ArgumentType type = ArgumentType::null;
  std::string_view name;
  std::string_view text;  // of a string
  uint64_t bits = 0;      // of any other value; a signed one is extended to all 64

  // Empty unless it is a finite number.
  std::optional<Weight> number() const;
};

// The views last until the next record.
Argument read_argument(const Provider& provider, ByteReader& record);

inline void skip_argument(ByteReader& record) {
  const uint32_t words = argument_bits::kWords.of(record.read<uint64_t>());
  if (words == 0) record.fail("an argument has no length");
  record.bytes((words - 1) * kWordBytes);
}

TagSetId add_tag(TagMaker& tags, TagSetId rest, const Argument& argument);

}  // namespace flamekit::fxt
