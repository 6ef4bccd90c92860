// Finds the one profile in a zip, be it a file or a folder.
#pragma once

#include <functional>

#include "pipeline/load.h"

namespace flamekit {

struct ZipContentReaders {
  std::function<LoadedProfile(Input& member)> file;
  std::function<LoadedProfile(const std::string& path)> folder;
};

// Throws unless the zip holds exactly one profile, which is of the format `named` if that is given.
LoadedProfile read_zip(Input& input, const InputFormat* named, const ZipContentReaders& read);

// True for a regular file that is a zip.
bool is_zip_file(const std::string& path);

}  // namespace flamekit
