#include "io/zip.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>
#include <zip.h>

#include "base/error.h"
#include "base/text.h"
#include "io/shared_library.h"

namespace flamekit {
namespace {

class Libzip {
  SharedLibrary library_{FLAMEKIT_LIBZIP_FILE, "reading a zip needs libzip",
                         "install it, or unzip the file first"};

 public:
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that is declared
#define FLAMEKIT_ZIP_FUNCTION(name) \
  decltype(&zip_##name) name = library_.function<decltype(zip_##name)>("zip_" #name)
  // NOLINTEND(bugprone-macro-parentheses)
  FLAMEKIT_ZIP_FUNCTION(fdopen);
  FLAMEKIT_ZIP_FUNCTION(discard);
  FLAMEKIT_ZIP_FUNCTION(strerror);
  FLAMEKIT_ZIP_FUNCTION(get_num_entries);
  FLAMEKIT_ZIP_FUNCTION(stat_index);
  FLAMEKIT_ZIP_FUNCTION(fopen_index);
  FLAMEKIT_ZIP_FUNCTION(fread);
  FLAMEKIT_ZIP_FUNCTION(fclose);
#undef FLAMEKIT_ZIP_FUNCTION
};

const Libzip& libzip() {
  static const Libzip library;
  return library;
}

// It ends at the size that the zip declares, which is what the limit was held against.
class MemberSource final : public Source {
 public:
  MemberSource(zip_file_t* file, uint64_t size) : file_(file, libzip().fclose), size_(size) {}

  size_t read(std::span<char> buffer) override {
    if (fault_) return 0;
    const zip_int64_t count = libzip().fread(file_.get(), buffer.data(), buffer.size());
    if (count < 0 || static_cast<uint64_t>(count) > size_ - done_) {
      fault_ = {"the zip data is damaged", done_};
      return 0;
    }
    done_ += static_cast<uint64_t>(count);
    return static_cast<size_t>(count);
  }

  std::optional<StreamFault> fault() const override { return fault_; }

 private:
  std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file_;
  uint64_t size_;
  uint64_t done_ = 0;
  std::optional<StreamFault> fault_;
};

zip* open_archive(const File& file) {
  const Libzip& library = libzip();
  const int copy = fcntl(file.descriptor(), F_DUPFD_CLOEXEC, 0);  // libzip closes what it opens
  if (copy < 0) throw_system_error(file.name(), "open");
  zip* const archive = library.fdopen(copy, 0, nullptr);
  if (archive != nullptr) return archive;
  close(copy);
  throw ContentError(
      "the zip is cut off, damaged or one of several parts; copy or download the file again");
}

bool is_litter(std::string_view path) {
  const std::string_view name = base_name(path);
  return path.starts_with("__MACOSX/") || contains(path, "/__MACOSX/") || name.starts_with("._") ||
         name == ".DS_Store" || name == "Thumbs.db" || name == "desktop.ini";
}

bool stays_inside(const std::filesystem::path& path) {
  return path.is_relative() && std::find(path.begin(), path.end(), "..") == path.end();
}

}  // namespace

Zip::Zip(Input& input) : input_(input), archive_(open_archive(input.as_file()), libzip().discard) {
  uint64_t total = 0;
  const auto count = static_cast<uint64_t>(libzip().get_num_entries(archive_.get(), 0));
  for (uint64_t index = 0; index < count; ++index) {
    zip_stat_t entry{};
    if (libzip().stat_index(archive_.get(), index, 0, &entry) != 0) {
      throw ContentError("the zip is damaged; copy or download the file again");
    }
    std::string path = replace_all(entry.name, "\\", "/");
    if (is_litter(path)) continue;
    if (entry.encryption_method != ZIP_EM_NONE) {
      throw ContentError("the zip needs a password; unzip it first");
    }
    total += std::min<uint64_t>(entry.size, UINT64_MAX - total);
    members_.push_back({std::move(path), index, entry.size});
  }
  input.check_unpacked(total);
}

std::unique_ptr<Source> Zip::unpack(const Member& member) const {
  zip_file_t* const file = libzip().fopen_index(archive_.get(), member.index, 0);
  if (file == nullptr) {
    throw ContentError(fmt::format("cannot unpack {}: {}; unzip the file first", member.path,
                                   libzip().strerror(archive_.get())));
  }
  return std::make_unique<MemberSource>(file, member.size);
}

Input Zip::open(const Member& member) const {
  return input_.member(unpack(member), fmt::format("{}({})", input_.name(), member.path));
}

void Zip::extract(const Member& member, const std::filesystem::path& folder) const {
  if (!stays_inside(member.path)) {
    throw ContentError(fmt::format(
        "the path {} leads out of the zip; zip the trace's own folder again", member.path));
  }
  const std::filesystem::path path = folder / member.path;
  const std::string name = fmt::format("{}({})", input_.name(), member.path);
  std::error_code error;
  create_directories(path.parent_path(), error);  // a failure shows in the next step
  if (member.is_folder()) return;
  File file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600), name);
  if (file.descriptor() < 0) throw_system_error(name, "unpack it into " + temporary_folder());

  const std::unique_ptr<Source> source = unpack(member);
  std::string block(size_t{64} * 1024, '\0');
  while (const size_t count = source->read(block)) file.write({block.data(), count});
  file.close();
  if (source->fault()) {
    throw Error(name + ": the zip data is damaged; copy or download the file again");
  }
}

}  // namespace flamekit
