// What the viewer needs besides the profile. Whatever does not depend on the selection is worked
// out here alone, so the page cannot drift from the command line. web/src/viewer/data/page.ts
// describes the JSON.
#pragma once

#include "render/page/page.h"

namespace flamekit {

std::string page_extras(const PageSubject& subject, const SvgOptions& look);

}  // namespace flamekit
