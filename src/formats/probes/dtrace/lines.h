// Tells apart the lines of an aggregation, as dtrace prints it by itself or through `printa`.
//
//     bash                                   812     a string fills 52 columns, a pid 9
//                 libc.so.1`read+0xa                 frames are indented by 14
//                   37                               a count fills 17
#pragma once

#include <cstdint>
#include <string_view>

namespace flamekit::dtrace {

inline constexpr std::string_view kFrameIndent = "              ";

bool is_banner(std::string_view line);     // CPU  ID  FUNCTION:NAME
bool is_probe_row(std::string_view line);  // the row under it
bool is_histogram_heading(std::string_view line);
bool is_histogram_row(std::string_view line);

bool is_frame(std::string_view line);

// A frame as no other tool prints one.
bool is_unmistakable_frame(std::string_view line);

// What the number that ends a line is, to judge by its columns.
enum class LastNumber : uint8_t { none, key, count, unaligned };
LastNumber last_number(std::string_view line);

}  // namespace flamekit::dtrace
