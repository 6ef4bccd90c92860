// Writes flamekit's own format, which loses nothing.
#pragma once

#include "formats/writer.h"
#include "model/stored_rows.h"

namespace flamekit::flame {

extern const Writer kWriter;

// With `rows` in place of the profile's own.
void write_streamed(WriteContext& context, const TableStream& rows);

// A whole file, for what embeds one. `metric` is to be its default.
std::string to_bytes(const Profile& profile, MetricId metric, const Diagnostics& notes,
                     const TableStream& rows = {});

// Any number of results of `to_bytes` may follow.
std::string start_of_unfinished_file();

}  // namespace flamekit::flame
