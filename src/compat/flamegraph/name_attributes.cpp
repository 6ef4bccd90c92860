#include "compat/flamegraph/name_attributes.h"

#include <fmt/format.h>

#include "base/error.h"
#include "formats/shared/xml/xml_scanner.h"
#include "io/line_reader.h"

namespace flamekit::compat {
namespace {

using Fields = std::map<std::string_view, std::string_view>;

// The script pastes values into its XML, so its users have escaped them already.
void set(XmlAttributes& attributes, std::string_view name, std::string_view value) {
  std::erase_if(attributes, [&](const auto& attribute) { return attribute.first == name; });
  attributes.emplace_back(name, unescape_xml(value));
}

bool is_attribute_name(std::string_view name) {
  take_prefix(name, "xlink:");
  return consists_of(name, [](char c) { return is_word(c) || c == '-'; }) &&
         is_letter(name.front()) && name != "data-i" && name != "xmlns";
}

// `a="1" b='2'`.
bool add_extra(std::string_view text, XmlAttributes& attributes) {
  while (!trim(text).empty()) {
    const std::string_view name = trim(take_until(text, '='));
    text = trim_left(text);
    if (!is_attribute_name(name) || text.empty() || !contains("\"'", text.substr(0, 1)))
      return false;
    const size_t end = text.find(text.front(), 1);
    if (end == kNotFound) return false;
    set(attributes, name, text.substr(1, end - 1));
    text.remove_prefix(end + 1);
  }
  return true;
}

std::optional<FrameMarkup> make_markup(Fields& fields) {
  FrameMarkup markup{.title = unescape_xml(fields["title"]), .is_link = !fields["href"].empty()};
  if (markup.is_link) {
    set(markup.attributes, "xlink:href", fields["href"]);
    set(markup.attributes, "target", fields["target"].empty() ? "_top" : fields["target"]);
    if (!add_extra(fields["a_extra"], markup.attributes)) return std::nullopt;
  }
  for (const std::string_view name : {"id", "class"}) {
    if (fields.contains(name)) set(markup.attributes, name, fields[name]);
  }
  if (!add_extra(fields["g_extra"], markup.attributes)) return std::nullopt;
  return markup;
}

}  // namespace

std::map<std::string, FrameMarkup> read_name_attributes(const std::string& path) {
  std::map<std::string, FrameMarkup> by_name;
  Input input = Input::open(path);
  LineReader lines(input);
  while (auto line = lines.next()) {
    if (trim(*line).empty()) continue;
    const std::string name(take_until(*line, '\t'));
    Fields fields;
    for (std::string_view field : split(*line, "\t")) {
      const std::string_view key = take_until(field, '=');
      fields[key] = field;
    }
    const std::optional<FrameMarkup> markup = line->empty() ? std::nullopt : make_markup(fields);
    if (!markup) {
      throw Error(
          fmt::format("{}:{}: bad attributes; write a function's name, then a tab before each "
                      "key=value, and quote the values inside g_extra and a_extra",
                      path, lines.number()));
    }
    by_name[name] = *markup;
  }
  return by_name;
}

}  // namespace flamekit::compat
