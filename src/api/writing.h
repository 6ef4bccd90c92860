// Sends a profile, or a difference, to a file or to a string.
#pragma once

#include <functional>

#include "flamekit/flamekit.h"
#include "pipeline/write.h"

namespace flamekit::api {

// Makes the profile that is to be written, and may adjust how.
using Subject = std::function<LoadedProfile(const OutputFormat&, flamekit::WriteOptions&)>;

// Their messages are those that writing added.
std::vector<Message> write_to_path(const Subject& subject, const std::string& path,
                                   const WriteOptions& options);
Rendering write_to_string(const Subject& subject, std::string_view format,
                          const WriteOptions& options);

}  // namespace flamekit::api
