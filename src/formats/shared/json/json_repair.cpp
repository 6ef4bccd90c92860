#include "formats/shared/json/json_repair.h"

#include <algorithm>
#include <optional>

#include "base/json_reader.h"
#include "base/text.h"

namespace flamekit {
namespace {

// These bound the work that is wasted on text which is beyond repair.
constexpr size_t kMostRepairedDepth = 32;
constexpr size_t kMostUnescapedBytes = size_t{16} * 1024;
constexpr size_t kMostKeyBytes = 128;

bool is_json_quote(char c) { return c == '"' || c == '\''; }

class Repairer {
 public:
  Repairer(std::string_view text, JsonItem item, bool is_all)
      : text_(text), is_all_(is_all), closers_(item == JsonItem::member ? "}" : "]") {}

  RepairedJson run() && {
    using Outcome = RepairedJson::Outcome;
    bool is_good = copy_item();
    while (is_good && closers_.size() > 1) is_good = copy_closer() || copy_item();
    const bool is_cut_off = has_met_end_ && !(is_all_ && is_good);
    const Outcome outcome = is_good ? Outcome::whole : Outcome::hopeless;
    return {is_cut_off ? Outcome::cut_off : outcome, std::move(out_), at_};
  }

 private:
  // Zero past the end.
  char peek(size_t at) {
    has_met_end_ |= at >= text_.size();
    return at < text_.size() ? text_[at] : '\0';
  }

  size_t past_space(size_t at) {
    while (is_blank(peek(at)) || peek(at) == '\n') ++at;
    return at;
  }

  size_t past_commas(size_t at) {
    for (at = past_space(at); peek(at) == ','; at = past_space(at + 1)) {
    }
    return at;
  }

  // Where the key at `at` ends, if a colon follows it.
  std::optional<size_t> end_of_key(size_t at) {
    const char quote = peek(at);
    size_t end = at;
    if (is_json_quote(quote)) {
      for (++end; peek(end) != quote; ++end) {
        if (peek(end) == '\0' || peek(end) == '\n' || end - at > kMostKeyBytes) return {};
      }
      ++end;
    } else {
      while (is_word(peek(end))) ++end;
    }
    return end > at && peek(past_space(end)) == ':' ? std::optional(end) : std::nullopt;
  }

  bool is_quoted_key(size_t at) { return is_json_quote(peek(at)) && end_of_key(at); }

  // True if what comes at `at` can follow a value in the containers that are open.
  bool can_follow_value(size_t at) {
    for (size_t depth = closers_.size();; --depth) {
      const char closer = closers_[depth - 1];
      const size_t next = past_commas(at);
      const char c = peek(next);
      if (depth == 1 && next >= text_.size()) return true;
      if (c != closer) {
        const bool has_comma = next != past_space(at);
        if (closer == '}') return is_quoted_key(next) || (has_comma && end_of_key(next));
        return depth == 1 ? c == '{' : has_comma;
      }
      if (depth == 1) return true;
      at = next + 1;
    }
  }

  // The closing quote of the string at `at_`, if that is as JSON has it.
  std::optional<size_t> end_of_escaped_string() {
    size_t end = at_ + 1;
    for (; peek(end) != '"'; end += text_[end] == '\\' ? 2U : 1U) {
      if (end >= text_.size()) return {};
    }
    const std::string_view content = text_.substr(at_ + 1, end - at_ - 1);
    const bool is_good = has_only_json_escapes(content) && can_follow_value(end + 1);
    return is_good ? std::optional(end) : std::nullopt;
  }

  // The first quote that what follows agrees with, outside any object that the string quotes.
  std::optional<size_t> end_of_unescaped_string() {
    const char quote = text_[at_];
    size_t quoted_objects = 0;
    for (size_t end = at_ + 1; end - at_ < kMostUnescapedBytes; ++end) {
      const char c = peek(end);
      if (c == '\0' || c == '\n') break;
      if (c == '{' && (quoted_objects > 0 || is_quoted_key(past_space(end + 1)))) {
        ++quoted_objects;
      } else if (quoted_objects > 0) {
        quoted_objects -= c == '}' ? 1 : 0;
      } else if (c == quote && can_follow_value(end + 1)) {
        return end;
      } else if (c == ',' && peek(past_space(end + 1)) == quote &&
                 is_quoted_key(past_space(end + 1))) {
        break;  // the closing quote is missing, and this is the next member
      }
    }
    return {};
  }

  // If one backslash starts no escape then none does, so `C:\Users\new` has no line break.
  void write_string(std::string_view content) {
    const bool has_escapes = has_only_json_escapes(content);
    out_ += '"';
    for (size_t i = 0; i < content.size(); ++i) {
      if (content[i] == '\\' && has_escapes) {
        out_ += content[i++];
      } else if (content[i] == '\\' || content[i] == '"') {
        out_ += '\\';
      }
      out_ += content[i];
    }
    out_ += '"';
  }

  bool copy_string() {
    std::optional<size_t> end = text_[at_] == '"' ? end_of_escaped_string() : std::nullopt;
    if (!end) end = end_of_unescaped_string();
    if (!end) return false;
    write_string(text_.substr(at_ + 1, *end - at_ - 1));
    at_ = *end + 1;
    return true;
  }

  std::string_view take_bare_word() {
    const size_t start = at_;
    while (peek(at_) > ' ' && std::string_view(R"(,:"'{}[])").find(text_[at_]) == kNotFound) ++at_;
    return text_.substr(start, at_ - start);
  }

  // A locale makes `printf` write 1234,5 and a stream 1,234,567. In 1,234 either may have been.
  bool join_parts_of_number(std::string& number) {
    const size_t first_digits = number.size() - (number.starts_with('-') ? 1 : 0);
    for (int part = 0; peek(at_) == ',' && is_digit(peek(at_ + 1)); ++part) {
      ++at_;
      const std::string_view digits = take_bare_word();
      const bool may_be_group = first_digits <= 3 && digits.substr(0, digits.find('.')).size() == 3;
      const bool has_more = contains(digits, ".") || (peek(at_) == ',' && is_digit(peek(at_ + 1)));
      const bool is_whole_fraction = part == 0 && !has_more;
      if (may_be_group == is_whole_fraction) return false;
      number.append(is_whole_fraction ? "." : "").append(digits);
    }
    return true;
  }

  bool copy_bare_value() {
    std::string word(take_bare_word());
    if (closers_.back() == '}' && parse_integer<int64_t>(word) && !join_parts_of_number(word)) {
      return false;
    }
    if (peek(past_space(at_)) == ':' || (word.empty() && closers_.back() == ']')) return false;
    const bool is_number = !word.empty() && is_digit(word.back()) &&
                           (is_digit(word[0]) || word[0] == '-') && parse_real(word);
    if (is_number || word == "true" || word == "false" || word == "null") {
      out_ += word;
    } else if (word.empty()) {
      out_ += "null";
    } else {
      write_string(word);
    }
    return true;
  }

  bool copy_key() {
    const std::optional<size_t> end = end_of_key(at_);
    if (!end) return false;
    const size_t quotes = is_json_quote(text_[at_]) ? 1 : 0;
    write_string(text_.substr(at_ + quotes, *end - at_ - 2 * quotes));
    out_ += ':';
    at_ = past_space(past_space(*end) + 1);
    return true;
  }

  // Of an object or an array, only the opening bracket.
  bool copy_item() {
    at_ = past_commas(at_);
    if (!out_.empty() && out_.back() != '{' && out_.back() != '[') out_ += ',';
    if (closers_.back() == '}' && !copy_key()) return false;
    const char first = peek(at_);
    if (is_json_quote(first)) return copy_string();
    if (first != '{' && first != '[') return copy_bare_value();
    out_ += text_[at_++];
    closers_ += first == '{' ? '}' : ']';
    return closers_.size() <= kMostRepairedDepth;
  }

  bool copy_closer() {
    at_ = past_commas(at_);
    if (peek(at_) != closers_.back()) return false;
    out_ += text_[at_++];
    closers_.pop_back();
    return true;
  }

  std::string_view text_;
  bool is_all_;
  bool has_met_end_ = false;
  size_t at_ = 0;
  std::string closers_;  // of the open containers, from the one that holds the item
  std::string out_;
};

}  // namespace

RepairedJson repair_json(std::string_view text, JsonItem item, bool is_all) {
  return Repairer(text, item, is_all).run();
}

}  // namespace flamekit
