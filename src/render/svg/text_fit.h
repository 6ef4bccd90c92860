// Fits text into a width without a font at hand. In a browser the script measures for itself.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace flamekit {

class TextFitter {
 public:
  // Without `character_width` (a share of the font size), the widths are Helvetica's, which Arial
  // and Liberation Sans share.
  TextFitter(double font_size, std::optional<double> character_width, std::string_view ellipsis)
      : font_size_(font_size), character_width_(character_width), ellipsis_(ellipsis) {}

  double width(std::string_view text) const;
  std::string_view ellipsis() const { return ellipsis_; }

  // The first of `forms` that fits, or else the start of the last, cut between characters. Empty if
  // too little is left to tell anything.
  std::string fit(std::span<const std::string> forms, double room) const;

 private:
  double width(char32_t character) const;

  double font_size_;
  std::optional<double> character_width_;
  std::string_view ellipsis_;
};

}  // namespace flamekit
