// Files that change while they are mapped.
#include <dlfcn.h>
#include <gtest/gtest.h>

#include "sampling/symbolizer/binary_image.h"
#include "support.h"
#include "symbols/linux/fault_guard.h"
#include "symbols/linux/mapped_file.h"

namespace flamekit::test {
namespace {

class ChangingFile : public testing::Test {
 protected:
  static constexpr size_t kBytes = size_t{1} << 20;

  std::unique_ptr<MappedFile> map() {
    write_file(path_, std::string(kBytes, 'a'));
    return MappedFile::map(File::open_for_reading(path_));
  }

  static char last_byte_of(const MappedFile& file) {
    return *static_cast<const volatile char*>(&file.bytes().back());
  }

  TemporaryFolder folder_;
  std::string path_ = folder_ / "file";
};

using ChangingFileDeathTest = ChangingFile;

TEST_F(ChangingFile, ReadsAsZerosWhereItWasCutAndKeepsItsCopies) {
  const std::unique_ptr<MappedFile> file = map();
  ASSERT_TRUE(file->copy({{10, 20}}));
  std::filesystem::resize_file(path_, 0);
  const FaultGuard guard;
  EXPECT_EQ(file->bytes()[15], 'a');
  EXPECT_FALSE(guard.has_faulted());
  EXPECT_EQ(last_byte_of(*file), '\0');
  EXPECT_TRUE(guard.has_faulted());
  EXPECT_TRUE(file->has_changed());
}

TEST_F(ChangingFileDeathTest, StillFaultsWithoutAGuard) {
  const std::unique_ptr<MappedFile> file = map();
  {
    const FaultGuard guard;
  }
  std::filesystem::resize_file(path_, 0);
  EXPECT_DEATH(last_byte_of(*file), "");
}

TEST_F(ChangingFile, HasNotChangedByBeingRenamedOrDeleted) {
  const std::unique_ptr<MappedFile> file = map();
  file->copy({{0, 100}});
  std::filesystem::rename(path_, folder_ / "moved");
  EXPECT_FALSE(file->has_changed());
  std::filesystem::remove(folder_ / "moved");
  EXPECT_FALSE(file->has_changed());
}

// The C library, which is too large to be copied when it is opened.
struct Library {
  std::string bytes;
  uint64_t function = 0;  // from its base address
};

// It gets another build id, so that no cache or debug package has a copy.
Library c_library() {
  constexpr std::string_view kNoteStart("\3\0\0\0GNU\0", 8);
  Dl_info found{};
  dladdr(dlsym(RTLD_NEXT, "getppid"), &found);
  std::string bytes = read_file(found.dli_fname);
  bytes.replace(bytes.find(kNoteStart) + kNoteStart.size(), 4, "mill");
  return {bytes, reinterpret_cast<uintptr_t>(found.dli_saddr) -
                     reinterpret_cast<uintptr_t>(found.dli_fbase)};
}

TEST_F(ChangingFile, ABinaryKeepsItsAnswersAndGivesNoMoreOnceItIsEmptied) {
  const Library library = c_library();
  write_file(path_, library.bytes);
  const SymbolOptions options;
  const auto image = sampling::binary_image({.path = path_, .is_from_this_machine = true}, options,
                                            sampling::PlaceOrigin::base_address);
  const SourceFrames before = image->frames_at(library.function, false);
  std::filesystem::resize_file(path_, 0);
  ASSERT_FALSE(before.empty());
  EXPECT_TRUE(before.front().symbol.ends_with("getppid"));
  EXPECT_FALSE(image->unwind_rule(library.function));
  EXPECT_EQ(image->why_unnamed(), sampling::Unnamed::binary_changed);
}

TEST_F(ChangingFile, ABinaryIsReadAgainIfTheSameBuildIsBack) {
  const Library library = c_library();
  write_file(path_, library.bytes);
  const SymbolOptions options;
  const auto image = sampling::binary_image({.path = path_, .is_from_this_machine = true}, options,
                                            sampling::PlaceOrigin::base_address);
  ASSERT_FALSE(image->frames_at(library.function, false).empty());
  write_file(path_, library.bytes);
  std::filesystem::last_write_time(path_, {});
  EXPECT_TRUE(image->unwind_rule(library.function));
  EXPECT_TRUE(image->has_outlived_change());
}

}  // namespace
}  // namespace flamekit::test
