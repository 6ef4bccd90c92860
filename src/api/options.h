// From the public options, which are text, to the pipeline's. A wrong one is a UsageError.
#pragma once

#include "analysis/view.h"
#include "flamekit/flamekit.h"
#include "pipeline/load.h"

namespace flamekit::api {

LoadOptions load_options(const ReadOptions& options);
Filters filters_of(const Filter& filter);
ViewOptions view_of(const Profile::TreeOptions& options);

}  // namespace flamekit::api
