#pragma once

#include <filesystem>
#include <system_error>
#include <vector>

namespace flamekit {

// As many as can be listed, in order of name. If that is not all, `error` says why.
std::vector<std::filesystem::directory_entry> entries_in(const std::filesystem::path& folder,
                                                         std::error_code& error);
std::vector<std::filesystem::directory_entry> entries_in(const std::filesystem::path& folder);

}  // namespace flamekit
