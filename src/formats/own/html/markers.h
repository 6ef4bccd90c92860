// What marks a page as flamekit's, and where its profile starts. Pages that users have kept have
// these, so they never change.
#pragma once

#include <string_view>

namespace flamekit::html {

inline constexpr std::string_view kGeneratorTag = R"(<meta name="generator" content="flamekit">)";

// A gzipped .flame file follows, in base64.
inline constexpr std::string_view kProfileTag =
    R"(<script id="profile" type="application/octet-stream">)";

}  // namespace flamekit::html
