// CTF on disk. A trace is a folder with a file named `metadata`, and a file for each stream.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

namespace flamekit::ctf {

using Path = std::filesystem::path;

inline constexpr std::string_view kMetadataFile = "metadata";

// Each packet of a stream starts with this, in the trace's byte order.
inline constexpr uint32_t kStreamMagic = 0xc1fc1fc1;

bool starts_like_metadata(std::string_view head);
bool starts_like_stream(std::string_view head);

bool is_version_2(const Path& trace);

// The text of CTF 2 metadata that is wrapped in packets, as CTF 1.8's often is. Nothing for other
// metadata. It ends at a packet that is damaged.
std::optional<std::string> unwrap_version_2(const Path& trace);

// Empty if there is no such file.
std::string first_bytes(const Path& file, size_t count);

// All that is in `folder`, in order of name. Throws Error.
std::vector<Path> list_folder(const Path& folder);

// `folder` and the folders below it that are traces, in order of name. Hidden folders are passed
// over, and links are not followed.
std::vector<Path> find_traces(const Path& folder);

}  // namespace flamekit::ctf
