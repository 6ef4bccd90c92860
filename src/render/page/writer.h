// The page as an output.
#pragma once

#include "formats/writer.h"
#include "model/stored_rows.h"

namespace flamekit {

extern const Writer kPageWriter;

// With `rows` in place of the profile's own.
void write_streamed_page(WriteContext& context, const TableStream& rows);

}  // namespace flamekit
