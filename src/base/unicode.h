// UTF-8 that may be invalid: decoding it, measuring it, and making it safe to show.
#pragma once

#include <string>
#include <string_view>

namespace flamekit {

inline constexpr char32_t kReplacementCharacter = 0xfffd;

// Removes one character from non-empty `text`. An invalid byte reads as the replacement character.
char32_t take_character(std::string_view& text);

void append_utf8(std::string& out, char32_t character);

// With the replacement character for each invalid byte.
std::string valid_utf8(std::string_view text);

// Terminal columns, of its printable form: 0 for combining marks, 2 for East Asian characters and
// emoji, else 1.
int column_width(char32_t character);
size_t column_width(std::string_view text);

// Ends in an ellipsis if it was cut.
std::string cut_to_width(std::string_view text, size_t columns);

// Valid UTF-8 that a terminal or an XML parser takes as plain text: control characters become
// their visible pictures, and invalid bytes and direction overrides the replacement character.
std::string printable(std::string_view text);
char32_t printable_form(char32_t character);

}  // namespace flamekit
