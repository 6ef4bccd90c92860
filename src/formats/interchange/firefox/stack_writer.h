// The `libs` and `shared` members of a processed profile.
//
// Frames and functions keep their ids. The empty stack and the unknown module have no row, so the
// others' indexes are one less than their ids. The strings are the profile's, by id.
#pragma once

#include "formats/interchange/firefox/column_writer.h"

namespace flamekit::firefox {

void write_libraries(const Profile& profile, ColumnWriter& json);
void write_shared(WriteContext& context, ColumnWriter& json);

// Null for the empty stack.
void write_stack_index(StackId stack, ColumnWriter& json);

}  // namespace flamekit::firefox
