#include "formats/apple/xctrace/xml_scanner.h"

#include <cstring>

#include "base/text.h"
#include "base/unicode.h"

namespace flamekit::xctrace {
namespace {

// Pieces are a few bytes long, so a loop beats a call to memchr.
template <class Test>
size_t find_first(std::string_view text, size_t from, Test test) {
  while (from < text.size() && !test(text[from])) ++from;
  return from;
}

bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool is_quote(char c) { return c == '"' || c == '\''; }

// Where the quote at `opening` is closed, or the size of `text`.
size_t find_closing_quote(std::string_view text, size_t opening) {
  return find_first(text, opening + 1, [quote = text[opening]](char c) { return c == quote; });
}

// Takes the text before the next markup and the markup, or nothing if that is not whole. A comment
// or a declaration gives a tag that neither opens nor closes.
bool take_markup(std::string_view& rest, Tag& tag) {
  const std::string_view text = rest;
  const size_t start = find_first(text, 0, [](char c) { return c == '<'; }) + 1;
  if (start >= text.size()) return false;
  if (text[start] == '!' || text[start] == '?') {
    const std::string_view ending = text.substr(start).starts_with("!--") ? "-->" : ">";
    const size_t end = text.find(ending, start);
    if (end == kNotFound) return false;
    tag = {};
    rest.remove_prefix(end + ending.size());
    return true;
  }

  const bool is_end_tag = text[start] == '/';
  const size_t name = start + (is_end_tag ? 1 : 0);
  const size_t name_end =
      find_first(text, name, [](char c) { return is_space(c) || c == '>' || c == '/'; });
  size_t end = name_end;
  for (; end < text.size() && text[end] != '>'; ++end) {
    if (is_quote(text[end])) end = find_closing_quote(text, end);
  }
  if (end >= text.size()) return false;
  tag = {.name = text.substr(name, name_end - name),
         .attributes = text.substr(name_end, end - name_end),
         .text_before = text.substr(0, start - 1),
         .opens = !is_end_tag,
         .closes = is_end_tag || text[end - 1] == '/'};
  rest.remove_prefix(end + 1);
  return true;
}

std::optional<char32_t> character_named(std::string_view name) {
  if (name == "lt") return '<';
  if (name == "gt") return '>';
  if (name == "amp") return '&';
  if (name == "quot") return '"';
  if (name == "apos") return '\'';
  if (!take_prefix(name, "#")) return std::nullopt;
  const int base = take_prefix(name, "x") ? 16 : 10;
  const auto code = parse_integer<uint32_t>(name, base);
  const bool is_character = code && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff);
  return is_character ? std::optional<char32_t>(*code) : std::nullopt;
}

}  // namespace

std::string_view Tag::attribute(std::string_view wanted) const {
  for (size_t position = 0;;) {
    const size_t key = find_first(attributes, position, [](char c) { return !is_space(c); });
    const size_t key_end =
        find_first(attributes, key, [](char c) { return c == '=' || is_space(c); });
    const size_t opening = find_first(attributes, key_end, [](char c) { return is_quote(c); });
    if (opening >= attributes.size()) return {};
    const size_t closing = find_closing_quote(attributes, opening);
    if (attributes.substr(key, key_end - key) == wanted) {
      return attributes.substr(opening + 1, closing - opening - 1);
    }
    position = closing + 1;
  }
}

std::string unescape(std::string_view text) {
  constexpr size_t kLongestName = 10;
  std::string plain;
  for (size_t start = 0; (start = text.find('&')) != kNotFound;) {
    plain += text.substr(0, start);
    text.remove_prefix(start + 1);
    const size_t end = text.substr(0, kLongestName).find(';');
    const auto character = end == kNotFound ? std::nullopt : character_named(text.substr(0, end));
    append_utf8(plain, character.value_or('&'));
    if (character) text.remove_prefix(end + 1);
  }
  return plain += text;
}

XmlScanner::XmlScanner(Input& input, size_t block_bytes, size_t skipped)
    : input_(input), block_bytes_(block_bytes), buffer_(skipped, '\0') {
  rest_ = std::string_view(buffer_).substr(input_.read(buffer_), 0);
}

bool XmlScanner::next(Tag& tag) {
  while (true) {
    if (!take_markup(rest_, tag)) {
      if (!refill()) return false;
    } else if (tag.opens || tag.closes) {
      return true;
    }
  }
}

Place XmlScanner::place() {
  const std::string_view passed(buffer_.data(), rest_.data());
  for (size_t end = 0; (end = passed.find('\n', counted_)) != kNotFound; counted_ = end + 1)
    ++line_;
  counted_ = passed.size();
  return Place::line(line_);
}

bool XmlScanner::refill() {
  place();
  counted_ = 0;
  const size_t kept = rest_.size();
  std::memmove(buffer_.data(), rest_.data(), kept);
  // Unfinished markup is scanned again, so the buffer doubles to keep that linear.
  buffer_.resize(input_.room_for_record(kept, std::max({buffer_.size(), block_bytes_, 2 * kept})));
  const size_t count = input_.read(std::span(buffer_).subspan(kept));
  rest_ = std::string_view(buffer_).substr(0, kept + count);
  return count > 0;
}

}  // namespace flamekit::xctrace
