// The lines of a Java stack trace, each of which may stand behind a log's prefix.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace flamekit::java_exceptions {

struct IndentedText {
  std::string_view text;
  size_t indent = 0;  // a suppressed exception's lines have more than those around them
};

// What follows the `at `. Unless a prefix stands before it, that need not be Java's.
std::optional<IndentedText> find_frame(std::string_view line);

// `pkg.Type.method(Type.java:12)`, perhaps before a logger's `~[app.jar:1.0]`.
bool is_java_frame(std::string_view text);

// `... 12 more`, or Logback's `... 12 common frames omitted`. The text is the number.
std::optional<IndentedText> find_shared_frames(std::string_view line);

enum class Role : uint8_t { unknown, thrown, cause, suppressed, dumped_thread };

struct Heading {
  Role role = Role::unknown;
  std::string_view type;
  std::string_view thread;  // known only if the exception was not caught
};

// Of the frames under `lines`. A message may have several lines, and may name other exceptions.
// `is_enclosed` says that the frames end in some that are shared.
Heading find_heading(std::string_view lines, bool is_enclosed);

}  // namespace flamekit::java_exceptions
