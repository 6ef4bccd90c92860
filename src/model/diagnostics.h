// What a run has to tell its user besides the result.
//
// Input can be passed over only by naming a Reason. Each reason is counted and reported once, with
// the first place where it arose.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/extent.h"

namespace flamekit {

enum class Severity : uint8_t {
  note,     // worth knowing; nothing is wrong
  warning,  // the result may mislead; an error under --strict
  skipped,  // input is missing from the result; an error under --strict
};

// Reasons are constants, defined beside the code that meets them.
struct Reason {
  Severity severity = Severity::skipped;
  std::string_view code;  // stable, for scripts
  std::string_view what;
  std::string_view cure;
};

inline constexpr Reason kDamaged{Severity::skipped, "damaged", "the input is damaged",
                                 "what was whole was read; save or copy the profile again"};

struct Place {
  enum class Kind : uint8_t { whole_file, line, byte };

  static constexpr Place line(uint64_t number) { return {Kind::line, number}; }
  static constexpr Place byte(uint64_t offset) { return {Kind::byte, offset}; }

  Kind kind = Kind::whole_file;
  uint64_t position = 0;
};

// `file:12` or `file, byte 4096`.
std::string describe_place(std::string_view file, Place place);

struct Diagnostic {
  Reason reason;
  std::string file;
  Place first_place;
  std::string first_detail;  // such as the start of the offending line
  uint64_t count = 0;
  std::shared_ptr<const std::string> restored_words;  // what `reason` points into, if restored
  bool is_from_earlier_run = false;
  bool is_measured = false;  // `first_detail` describes an Extent, which other inputs may add to

  std::string finding() const;
  std::string message() const;  // the finding and its cure
};

class Diagnostics {
 public:
  Diagnostics() = default;
  explicit Diagnostics(std::string file) : file_(std::move(file)) {}

  void report(const Reason& reason, Place place = {}, std::string_view detail = {},
              uint64_t count = 1);

  // For trouble that can be weighed. A note becomes an entry only while its extent is notable.
  void report_extent(const Reason& reason, Extent extent);

  // Makes the shares of such reports those of the profile that their inputs were merged into.
  void weigh_against(const Profile& merged);

  // A report from an earlier run. Its reason is no constant, so the words are copied.
  void restore(Diagnostic entry);

  // One of this run's own, from another process or about an input that has no name of its own.
  void restate(Diagnostic entry);

  bool has(const Reason& reason) const;
  void remove(const Reason& reason);

  // Adds reports from later in the run. Their line numbers move down by `lines_before`.
  void append(const Diagnostics& later, uint64_t lines_before = 0);

  std::span<const Diagnostic> entries() const { return entries_; }

 private:
  struct Measured {
    Reason reason;
    Extent extent;
  };

  Diagnostic* find(const Reason& reason);
  void add_extent(const Reason& reason, Extent extent);
  void word_extents();

  std::string file_;
  std::vector<Diagnostic> entries_;
  std::vector<Measured> measured_;
};

// The start of `text` in quotes, for a message.
std::string excerpt(std::string_view text);

}  // namespace flamekit
