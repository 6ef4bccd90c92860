// What is explored, as the command that opens the screen hands it over.
#pragma once

#include <memory>

#include "analysis/filters/filters.h"
#include "console/option_info.h"
#include "model/diagnostics.h"
#include "model/machine_code.h"
#include "render/source_files.h"
#include "render/svg/look.h"

namespace flamekit::terminal {

// The command line's filters, so that the screen has all of them, under the same names.
struct FilterVocabulary {
  std::vector<OptionInfo> options;
  std::function<Filters(const std::vector<GivenArgument>&)> parse;  // throws UsageError
};

struct Subject {
  std::shared_ptr<const Profile> profile;  // before the screen's filters
  std::string title;
  std::vector<std::string> remarks;
  Diagnostics notes;
  std::shared_ptr<MachineCode> code;  // may be null
  bool is_growing = false;            // it is being recorded
  NoiseJudge is_noise;                // may be set for a difference
};

// A recording that goes on.
class Recording {
 public:
  virtual ~Recording() = default;

  // Such as `12.3 s`, and such as `last 5 s`.
  virtual std::string progress() const = 0;
  virtual std::string span() const = 0;

  virtual bool is_paused() const = 0;
  virtual void toggle_pause() = 0;
  virtual void toggle_span() = 0;

  // The end of what has been printed, and a line for the command to read.
  virtual std::string latest_output() const = 0;
  virtual void type_line(std::string_view line) = 0;
};

}  // namespace flamekit::terminal
