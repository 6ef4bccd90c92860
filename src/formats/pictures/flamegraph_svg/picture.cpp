#include "formats/pictures/flamegraph_svg/picture.h"

#include <fast_float/fast_float.h>

#include <cmath>
#include <utility>

#include "base/text.h"
#include "formats/shared/xml/xml_scanner.h"

namespace flamekit::flamegraph_svg {
namespace {

constexpr Reason kFurtherPictures{Severity::skipped, "picture-several",
                                  "only the first flame graph of the file was read",
                                  "save each <svg> element as a file of its own"};

// `name (1,234 samples, 5.67%)`. A differential graph adds `; +1.23%`.
struct Title {
  std::string_view name;
  Weight count;
  std::string_view count_name;
  bool has_change = false;
};

std::optional<Weight> parse_count(std::string_view text) {
  std::string digits(text);
  std::erase(digits, ',');
  return Weight::parse(digits);
}

// Both names are free text, so this works from the right. Forks put further figures before the
// count.
std::optional<Title> parse_title(std::string_view text) {
  const size_t shares = text.rfind(", ");
  if (!text.ends_with("%)") || shares == kNotFound) return std::nullopt;
  for (size_t start = shares; start-- > 1;) {
    if (!is_digit(text[start])) continue;
    std::string_view before = text.substr(0, start);
    if (!before.ends_with(" (") && !before.ends_with(", ") && before != "(") continue;
    std::string_view amount = text.substr(start, shares - start);
    const std::optional<Weight> count = parse_count(take_word(amount));
    const size_t open = before.rfind('(');
    if (!count || open == kNotFound) break;
    before = before.substr(0, open);
    take_suffix(before, " ");
    return Title{before, *count, trim(amount), contains(text.substr(shares), "%;")};
  }
  return std::nullopt;
}

// Takes the number that starts `text`, and leaves a unit such as `%`.
std::optional<double> take_coordinate(std::string_view& text) {
  constexpr double kFarthest = 1e30;  // so that sums and ratios stay numbers
  while (take_prefix(text, " ") || take_prefix(text, ",")) {
  }
  double value = 0;
  const auto [stop, error] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  text.remove_prefix(static_cast<size_t>(stop - text.data()));
  return error == std::errc() && std::abs(value) < kFarthest ? std::optional(value) : std::nullopt;
}

double coordinate(std::string_view text) { return take_coordinate(text).value_or(0); }

// svgo turns a rectangle into `M10 36h1180v15H10z`.
std::optional<Box> box_of_path(std::string_view path) {
  if (!take_prefix(path, "M")) return std::nullopt;
  const std::optional<double> left = take_coordinate(path);
  const std::optional<double> y = take_coordinate(path);
  if (!left || !y) return std::nullopt;
  const double width = take_prefix(path, "h")   ? coordinate(path)
                       : take_prefix(path, "H") ? coordinate(path) - *left
                                                : 0;
  return Box{*left, width, *y};
}

// An editor may give each name a namespace's prefix, or another one.
std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

class PictureScanner {
 public:
  explicit PictureScanner(ReadContext& context)
      : xml_(context.input, context.options.block_bytes) {}

  // The next outermost `<svg>` element.
  std::optional<Picture> next() {
    picture_ = {};
    titled_.reset();
    awaits_label_ = false;
    size_t depth = 0;
    for (XmlTag tag; xml_.next(tag);) {
      const std::string_view element = local_name(tag.name);
      if (element == "svg") {
        if (tag.opens) ++depth;
        if (!tag.closes || depth == 0) continue;
        if (--depth == 0) {
          picture_.is_whole = true;
          return std::move(picture_);
        }
      } else if (element == "script" || element == "style") {
        if (!tag.closes) read_code(tag, depth > 0);
      } else if (depth > 0) {
        read_element(element, tag);
      }
    }
    return depth > 0 ? std::optional(std::move(picture_)) : std::nullopt;
  }

 private:
  void read_code(const XmlTag& tag, bool is_in_picture) {
    const bool is_data = is_in_picture && tag.attribute("type") == "application/json";
    const std::optional<std::string_view> code = xml_.take_raw_text(tag.name);
    if (is_data && code && contains(*code, "leastVisible")) picture_.data = unescape_xml(*code);
  }

  void read_element(std::string_view element, const XmlTag& tag) {
    if (element == "g" || element == "a") {
      // Old links lie between a frame's title and its rectangle.
      if (element == "g" || tag.closes) titled_.reset();
      shape_.reset();
      is_in_group_ = !tag.closes;
      if (tag.opens && !tag.attributes.empty()) read_mouse_over(tag.attribute("onmouseover"));
    } else if (element == "text") {
      read_label(tag);
    } else if (element == "title" && !tag.closes) {
      read_title(xml_.take_raw_text(tag.name).value_or(""));
    } else if (element == "rect" || element == "path") {
      if (tag.opens) shape_ = element == "rect" ? read_rect(tag) : box_of_path(tag.attribute("d"));
      add_box();
      if (tag.closes && !is_in_group_) shape_.reset();
    }
  }

  Box read_rect(const XmlTag& tag) {
    // A picture that was saved while zoomed keeps the first coordinates beside the new ones, and
    // inferno adds exact ones, in samples.
    std::string_view x;
    std::string_view width;
    std::string_view y;
    for (std::string_view rest = tag.attributes; const auto attribute = take_attribute(rest);) {
      const auto [name, value] = *attribute;
      if (name == "y") {
        y = value;
      } else if (name == "x" ? x.empty() : name.ends_with(":x") || name.ends_with("orig_x")) {
        x = value;
      } else if (name == "width" ? width.empty()
                                 : name.ends_with(":w") || name.ends_with("orig_width")) {
        width = value;
      } else if (name == "onmouseover") {
        read_mouse_over(value);
      }
    }
    return {coordinate(x), coordinate(width), coordinate(y)};
  }

  // Until 2013, a frame had only `s('title')`.
  void read_mouse_over(std::string_view escaped) {
    if (!escaped.starts_with("s(")) return;
    const std::string call =
        replace_all(replace_all(replace_all(escaped, "&apos;", "'"), "&#39;", "'"), "\\'", "'");
    std::string_view text = call;
    if (take_prefix(text, "s('") && take_suffix(text, "')")) read_title(text);
  }

  void read_title(std::string_view text) {
    if (const std::optional<Title> title = parse_title(text)) {
      titled_ = {.name = picture_.names.intern(title->name), .count = title->count};
      if (!picture_.count_name) picture_.count_name = unescape_xml(title->count_name);
      picture_.is_differential |= title->has_change;
    } else if (is_in_group_ && !titled_) {
      titled_ = {.name = picture_.names.intern(text)};
    }
    add_box();
  }

  void add_box() {
    if (!shape_ || !titled_) return;
    picture_.boxes.push_back(
        {shape_->left, shape_->width, shape_->y, titled_->name, titled_->count});
    awaits_label_ = !titled_->count;
    shape_.reset();
    titled_.reset();
  }

  void read_label(const XmlTag& tag) {
    if (tag.opens) {
      is_in_summary_ = contains(tag.attributes, "summary");
      return;
    }
    const std::string_view label = trim(tag.text_before);
    if (is_in_summary_) picture_.summary = unescape_xml(label);
    // Where the title is the user's own, only the label has the function's name.
    if (std::exchange(awaits_label_, false) && !label.empty() && !label.ends_with(".."))
      picture_.boxes.back().name = picture_.names.intern(label);
  }

  XmlScanner xml_;
  Picture picture_;
  std::optional<Box> titled_;  // the name and count of the box that is being read
  std::optional<Box> shape_;   // its place
  bool is_in_group_ = false;
  bool is_in_summary_ = false;
  bool awaits_label_ = false;
};

bool is_flame_graph(const Picture& picture) {
  return (picture.count_name && !picture.boxes.empty()) || !picture.data.empty();
}

}  // namespace

Picture scan_picture(ReadContext& context) {
  PictureScanner scanner(context);
  Picture first{.is_whole = true};
  while (std::optional<Picture> picture = scanner.next()) {
    if (!is_flame_graph(first)) {
      first = *std::move(picture);
    } else if (is_flame_graph(*picture)) {
      context.diagnostics.report(kFurtherPictures);
    }
  }
  return first;
}

}  // namespace flamekit::flamegraph_svg
