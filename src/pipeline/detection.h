// Chooses the reader for an input, and afterwards holds the choice against what was read.
#pragma once

#include "pipeline/input_formats.h"

namespace flamekit {

struct FormatChoice {
  const InputFormat& format;
  Confidence confidence = Confidence::none;
  bool is_users = false;               // --from named it
  const InputFormat* rival = nullptr;  // of the user's format, if that has no evidence
};

// Whether an input that starts with `head` has nothing but white space.
bool is_blank_input(std::string_view head);

// Undoes what pasting did to the text, and then recognises it.
Recognition recognise_pasted(Input& input, Diagnostics& diagnostics);

// The same, unless `named` is given. Throws if the input is empty, or of no known format.
FormatChoice choose_format(Input& input, const InputFormat* named, Diagnostics& diagnostics);

// Throws if the reader used almost none of the input, unless what it used is surely a profile.
// Warns if the result rests on a guess.
void judge_choice(const FormatChoice& choice, const ReadContext& context);

}  // namespace flamekit
