#include "pipeline/naming/mono_namer.h"

#include <filesystem>
#include <fstream>
#include <vector>

#include "base/module_kind.h"
#include "base/text.h"
#include "names/qualified_name.h"
#include "names/shorten.h"

namespace flamekit {
namespace {

constexpr uintmax_t kLargestImage = uintmax_t{1} << 30;
constexpr size_t kLongestString = 4096;

// Calls `visit(text)` for each run of printable bytes in a regular file, and for nothing else: the
// path comes from the profile. Unreadable files have no strings.
template <class Visit>
void visit_strings(const std::string& path, Visit visit) {
  std::error_code error;
  uintmax_t left = std::filesystem::file_size(path, error);  // fails for all but regular files
  if (error || left > kLargestImage) return;

  std::ifstream file(path, std::ios::binary);
  std::vector<char> chunk(size_t{1} << 16);
  std::string text;
  while (left > 0 && file) {
    file.read(chunk.data(), static_cast<std::streamsize>(std::min<uintmax_t>(left, chunk.size())));
    const std::string_view bytes(chunk.data(), static_cast<size_t>(file.gcount()));
    left -= bytes.size();
    for (const char c : bytes) {
      if (static_cast<unsigned char>(c) >= ' ') {
        if (text.size() < kLongestString) text += c;
      } else if (!text.empty()) {
        visit(text);
        text.clear();
      }
    }
  }
}

}  // namespace

// Mono's DWARF has each method's source name and symbol side by side, as inline strings. A pair
// proves itself by its letters, so no structure or length in the file has to be read.
MonoNamer::SourceNames MonoNamer::read_image(const std::string& path) {
  SourceNames names;
  std::string previous;
  visit_strings(path, [&](std::string& text) {
    if (match_mono_method(text, previous)) names.emplace(text, previous);
    previous.swap(text);
  });
  return names;
}

std::optional<MonoMethod> MonoNamer::method_in_image(std::string_view symbol,
                                                     std::string_view module) {
  if (!module.starts_with('/')) return std::nullopt;
  const std::string path(module);
  auto image = images_.find(path);
  if (image == images_.end()) image = images_.emplace(path, read_image(path)).first;
  const auto entry = image->second.find(std::string(symbol));
  return entry == image->second.end() ? std::nullopt : match_mono_method(symbol, entry->second);
}

std::optional<std::string> MonoNamer::name(std::string_view symbol, std::string_view module,
                                           bool expected) {
  std::string_view function = without_offset(symbol);
  const std::string_view shown_module = take_module(function);
  const bool is_plt = take_prefix(function, "plt_");

  std::optional<MonoMethod> method;
  if (is_mono_module(module) || is_mono_module(shown_module)) {
    if (is_mono_module(module)) method = method_in_image(function, module);
    if (!method) method = guess_mono_method(function, MonoOrigin::mono_module);
  } else if (expected && !is_kernel_module(module)) {
    method = guess_mono_method(function, MonoOrigin::unknown);
  }
  if (!method) return std::nullopt;

  std::string name = shown_module.empty() ? "" : std::string(shown_module) + '`';
  name += method->name;
  if (style_ == NameStyle::full) name.append("(").append(method->arguments).append(")");
  if (is_plt) name += "@plt";
  return style_ == NameStyle::compact ? compact_name(name) : name;
}

}  // namespace flamekit
