#include "render/source_files.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/text.h"
#include "io/named_file.h"
#include "io/transcode.h"

namespace flamekit {
namespace {

struct SourceFile {
  std::string text;
  Date modified = 0;
};

SourceFile source_at(const std::string& path) {
  constexpr uint64_t kMostBytes = 16 << 20;
  const std::optional<File> file = open_named_file(path);
  if (!file || file->size() > kMostBytes) return {};
  std::string text = read_named_file(*file);
  if (!looks_like_text(text)) return {};
  return {std::move(text), status_of(*file).value_or(FileStatus()).modified};
}

SourceFile find_source(std::string_view path, const std::string& root) {
  if (root.empty()) return source_at(std::string(path));
  const std::string normal = std::filesystem::path(replace_all(path, "\\", "/")).lexically_normal();
  for (std::string_view rest = normal; !rest.empty(); take_until(rest, '/')) {
    if (rest.starts_with("..")) continue;
    if (SourceFile found = source_at(root + "/" + std::string(rest)); !found.text.empty())
      return found;
  }
  return {};
}

}  // namespace

std::string read_source_file(std::string_view path, const std::string& root) {
  return find_source(path, root).text;
}

const SourceTexts::Text& SourceTexts::text_of(std::string_view file) {
  if (const auto known = files_.find(file); known != files_.end()) return known->second;
  Text& text = files_[std::string(file)];
  if (!options_.embeds || file.empty()) return text;
  const SourceFile source = find_source(file, options_.root);
  for (std::string_view rest = source.text; !rest.empty();)
    text.lines.push_back(replace_all(take_line(rest), "\t", "    "));
  // Files under a root were copied there, and their dates say nothing.
  text.is_newer_than_profile =
      options_.root.empty() && source.modified > options_.profile_date.value_or(INT64_MAX);
  return text;
}

std::span<const std::string> SourceTexts::lines(std::string_view file) {
  return text_of(file).lines;
}

std::string_view SourceTexts::line(std::string_view file, uint32_t number) {
  const std::span<const std::string> all = lines(file);
  return number > 0 && number <= all.size() ? std::string_view(all[number - 1]) : "";
}

std::string SourceTexts::doubt_about(std::string_view file) {
  const Text& text = text_of(file);
  if (text.lines.empty())
    return fmt::format("{} was not found; --source-root says where it is", file);
  if (!text.is_newer_than_profile) return "";
  return fmt::format("{} is newer than the profile, so its lines may have moved", file);
}

}  // namespace flamekit
