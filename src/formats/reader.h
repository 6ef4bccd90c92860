// What every input format provides, and what it is given.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/tag_maker.h"
#include "io/block_reader.h"
#include "io/input.h"
#include "model/builder.h"
#include "model/diagnostics.h"
#include "sampling/options.h"

namespace flamekit {

struct ReadOptions {
  sampling::Options sampling() const { return {symbols, threads, merge_hybrid_events}; }

  std::string unit;  // of weights whose input does not fix one

  // Keep what a tool printed only for the eye: bcc's dividers, the labels and numbers around a
  // thread's name, sample's `<unknown binary>`.
  bool keeps_filler = false;

  size_t most_tag_values = 0;  // as `TagMaker` takes it

  bool merge_hybrid_events = true;
  SymbolOptions symbols;
  unsigned threads = 1;
  size_t block_bytes = kDefaultBlockBytes;
};

// How much of a text the reader could use. Lines that it reports as skipped are not counted here.
struct LineUse {
  uint64_t used = 0;  // lines with a frame, a heading or a weight
  uint64_t passed_over = 0;
};

struct ReadContext {
  Input& input;
  ProfileBuilder& profile;
  Diagnostics& diagnostics;
  const ReadOptions& options;
  LineUse lines{};  // the shared readers of stacks, dumps and trees fill it in
  TagMaker tags{profile, options.most_tag_values};

  // For input of which nothing sensible can be made.
  [[noreturn]] void fail(Place place, std::string_view cause_and_cure) const;

  // Runs `read`. If that meets Damage, reports it and returns false; what was read stays.
  bool salvage(const std::function<void()>& read) const;
};

enum class Confidence : uint8_t {
  none,
  doubtful,   // it fits, but so does text that is no profile; the user is warned
  plausible,  // it fits, but so would other formats
  certain,
};

// A reader of text is never shown binary content.
enum class Content : uint8_t { text, binary };

struct Reader {
  // Sees only `Input::head()`, never a file's name.
  Confidence (*recognise)(std::string_view head);
  void (*read)(ReadContext& context);
  Content content = Content::text;

  // For a format that is kept as a folder: its content, if the folder at `path` is one.
  std::optional<Input> (*open_folder)(const std::string& path) = nullptr;

  // For a format whose names are not quoted, and so can spell another format's marks or look like
  // binary data. A file that fits line after line is of this format, whatever its names say.
  bool (*fits_every_line)(std::string_view head) = nullptr;

  // Other readers of text see a no-break space as a space.
  bool keeps_no_break_spaces = false;
};

// A title above a table, or a shell prompt above a paste.
inline constexpr Reason kPreamble{Severity::note, "preamble", "passed over text above the profile",
                                  ""};

inline constexpr Reason kCutOff{
    Severity::skipped, "cut-off", "the input ends in the middle of a record, which was left out",
    "everything before it was read; save or copy the profile again to get the rest"};

}  // namespace flamekit
