#include "render/source_files.h"

#include <filesystem>

#include "base/text.h"
#include "io/named_file.h"
#include "io/transcode.h"

namespace flamekit {
namespace {

std::string text_at(const std::string& path) {
  constexpr uint64_t kMostBytes = 16 << 20;
  const std::optional<File> file = open_named_file(path);
  if (!file || file->size() > kMostBytes) return "";
  std::string text = read_named_file(*file);
  return looks_like_text(text) ? text : "";
}

}  // namespace

std::string read_source_file(std::string_view path, const std::string& root) {
  if (root.empty()) return text_at(std::string(path));
  const std::string normal = std::filesystem::path(replace_all(path, "\\", "/")).lexically_normal();
  for (std::string_view rest = normal; !rest.empty(); take_until(rest, '/')) {
    if (rest.starts_with("..")) continue;
    if (std::string text = text_at(root + "/" + std::string(rest)); !text.empty()) return text;
  }
  return "";
}

std::span<const std::string> SourceTexts::lines(std::string_view file) {
  if (!options_.embeds || file.empty()) return {};
  if (const auto known = files_.find(file); known != files_.end()) return known->second;
  std::vector<std::string>& lines = files_[std::string(file)];
  const std::string text = read_source_file(file, options_.root);
  for (std::string_view rest = text; !rest.empty();)
    lines.push_back(replace_all(take_line(rest), "\t", "    "));
  return lines;
}

std::string_view SourceTexts::line(std::string_view file, uint32_t number) {
  const std::span<const std::string> all = lines(file);
  return number > 0 && number <= all.size() ? std::string_view(all[number - 1]) : "";
}

}  // namespace flamekit
