#include "support.h"

#include "model/merge.h"

#include <lzma.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <iterator>

#include "base/error.h"
#include "base/unicode.h"
#include "io/file.h"

namespace flamekit::test {
namespace {

namespace fs = std::filesystem;

std::string compressed_as(std::string_view name, std::string_view bytes) {
  const TemporaryFolder folder;
  Output output = Output::open(folder / name);
  output.write(bytes);
  output.finish();
  return read_file(folder / name);
}

std::string utf16(std::string_view utf8, bool is_big_endian) {
  std::string bytes;
  const auto append = [&](char32_t unit) {
    bytes += static_cast<char>(is_big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(is_big_endian ? unit : unit >> 8);
  };
  append(0xfeff);
  while (!utf8.empty()) {
    const char32_t character = take_character(utf8);
    if (character < 0x10000) {
      append(character);
    } else {
      append(0xd800 + ((character - 0x10000) >> 10));
      append(0xdc00 + (character & 0x3ff));
    }
  }
  return bytes;
}

}  // namespace

fs::path data_path(std::string_view relative) { return fs::path(FLAMEKIT_TESTS_FOLDER) / relative; }

std::string read_file(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void write_file(const fs::path& path, std::string_view bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

TemporaryFolder::TemporaryFolder() {
  std::string name = fs::temp_directory_path() / "flamekit-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw_system_error(name, "create");
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

size_t TemporaryFolder::entries() const {
  return static_cast<size_t>(std::distance(fs::directory_iterator(path_), {}));
}

std::string gzip(std::string_view bytes) { return compressed_as("data.gz", bytes); }
std::string zstd(std::string_view bytes) { return compressed_as("data.zst", bytes); }

std::string xz(std::string_view bytes) {
  constexpr uint32_t kFastestPreset = 0;
  std::string packed(lzma_stream_buffer_bound(bytes.size()), '\0');
  size_t size = 0;
  const lzma_ret status = lzma_easy_buffer_encode(
      kFastestPreset, LZMA_CHECK_CRC64, nullptr, reinterpret_cast<const uint8_t*>(bytes.data()),
      bytes.size(), reinterpret_cast<uint8_t*>(packed.data()), &size, packed.size());
  if (status != LZMA_OK) throw Error("cannot compress with xz");
  packed.resize(size);
  return packed;
}

std::string utf16_le(std::string_view utf8) { return utf16(utf8, false); }
std::string utf16_be(std::string_view utf8) { return utf16(utf8, true); }

LoadedProfile load(std::string_view bytes, const LoadOptions& options) {
  Input input = Input::from_bytes(std::string(bytes), "input");
  return load_profile(input, options);
}

std::string write_as(std::string_view format, LoadedProfile& loaded, const ViewOptions& view) {
  const OutputFormat& chosen = output_format_named(format);
  const Needs needs = needs_of(chosen, {.view = view});
  std::string text;
  Output output = Output::to_string(text);
  LoadedProfile copy{copy_profile(loaded.profile, needs), loaded.origins, loaded.diagnostics};
  loaded.diagnostics = write_profile(std::move(copy), chosen, {.view = view}, output);
  output.finish();
  return text;
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace flamekit::test
