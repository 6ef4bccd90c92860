// Tells apart the lines of an aggregation, as dtrace prints it by itself or through `printa`.
//
//     bash                                   812     a string fills 52 columns, a pid 9
//                 libc.so.1`read+0xa                 frames are indented by 14
//                   37                               a count fills 17
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace flamekit::dtrace {

inline constexpr std::string_view kFrameIndent = "              ";

bool is_banner(std::string_view line);  // CPU  ID  FUNCTION:NAME

// For a row under the banner: what its clause printed after the probe's name, which may be nothing.
std::optional<std::string_view> after_probe(std::string_view line);

bool is_histogram_heading(std::string_view line);
bool is_histogram_row(std::string_view line);

bool is_frame(std::string_view line);

// Keys and a count, in one line.
bool is_keys_and_count(std::string_view line);

// A frame as no other tool prints one.
bool is_unmistakable_frame(std::string_view line);

// What the number that ends a line is, to judge by its columns.
enum class LastNumber : uint8_t { none, key, count, unaligned };
LastNumber last_number(std::string_view line);

}  // namespace flamekit::dtrace
