#include "cli/recording/output_names.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "cli/options/output_options.h"
#include "io/folder_entries.h"

namespace flamekit::cli {

OutputName OutputName::of(const std::string& path, const OutputFormat& format,
                          const std::string& subject) {
  const std::vector<std::string_view> extensions = split(format.extensions, " ");
  if (is_stream(path)) return {subject, std::string(extensions.front())};
  std::string_view whole = path;
  while (whole.size() > 1 && take_suffix(whole, "/")) {
  }
  const std::string_view plain = without_compression_extension(whole);
  size_t extension_size = std::filesystem::path(plain).extension().string().size();
  for (const std::string_view extension : extensions) {
    if (to_lower(plain).ends_with(extension))
      extension_size = std::max(extension_size, extension.size());
  }
  const size_t stem_size = plain.size() - extension_size;
  return {std::string(whole.substr(0, stem_size)), std::string(whole.substr(stem_size))};
}

std::string OutputName::folder() const {
  const std::filesystem::path parent = std::filesystem::path(stem).parent_path();
  return parent.empty() ? "." : parent;
}

OutputName NumberedNames::next() {
  if (last_ == 0) last_ = highest_in_folder();
  std::error_code unreadable;
  while (true) {
    OutputName name{fmt::format("{}-{:04}", name_.stem, ++last_), name_.extension};
    if (!std::filesystem::exists(name.path(), unreadable)) return name;
  }
}

uint64_t NumberedNames::highest_in_folder() const {
  const std::string prefix = std::filesystem::path(name_.stem + "-").filename();
  uint64_t highest = 0;
  for (const auto& entry : entries_in(name_.folder())) {
    const std::string name = entry.path().filename();
    std::string_view number = name;
    if (!take_prefix(number, prefix) || !take_suffix(number, name_.extension)) continue;
    highest = std::max<uint64_t>(highest, parse_integer<uint32_t>(number).value_or(0));
  }
  return highest;
}

}  // namespace flamekit::cli
