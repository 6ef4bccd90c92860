// The viewer with its profile, as one HTML file that asks for nothing else.
#pragma once

#include <map>

#include "analysis/diff/difference.h"
#include "io/output.h"
#include "model/diagnostics.h"
#include "render/draw_options.h"
#include "render/page/routines.h"

namespace flamekit {

struct PageSubject {
  const Profile& profile;
  std::string title;
  std::vector<std::string> remarks;
  std::string start;                        // the viewer's first state, as in its URL
  std::map<StringId, std::string> sources;  // by the file's name
  const Diagnostics& notes;
  const FrameNoise* noise = nullptr;
  Answer answer;
  std::vector<PageRoutine> routines;
};

// `flame_file` holds the same profile, under the same ids.
void write_page(const PageSubject& subject, std::string_view flame_file, const SvgOptions& look,
                Output& output);

}  // namespace flamekit
