// Turns text as other systems save it into UTF-8 whose lines end in LF or CRLF.
#pragma once

#include <memory>
#include <string_view>

#include "io/source.h"

namespace flamekit {

// UTF-16 is known by its byte-order mark alone.
bool has_utf16_mark(PeekableSource& source);
std::unique_ptr<Source> utf16_to_utf8(std::unique_ptr<PeekableSource> source);

// True for text whose lines end in a lone CR, as spreadsheets on old Macs save it.
bool has_cr_line_ends(PeekableSource& source);
std::unique_ptr<Source> cr_to_lf(std::unique_ptr<Source> source);

// A web page or a mail keeps a text's columns by turning its spaces into these.
inline constexpr std::string_view kNoBreakSpace = "\u00a0";
std::unique_ptr<Source> no_break_spaces_to_spaces(std::unique_ptr<PeekableSource> source);

// False if `bytes` hold control characters that no text does.
bool looks_like_text(std::string_view bytes);

}  // namespace flamekit
