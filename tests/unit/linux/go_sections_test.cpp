// The search for Go's table in a binary that is full of false leads.
#include "symbols/linux/go_sections.h"

#include <gtest/gtest.h>

#include <ctime>

namespace flamekit::test {
namespace {

constexpr uint64_t kFirstTable = 0x1000'0000;

template <class Record>
std::string stored(const Record& record) {
  return {reinterpret_cast<const char*>(&record), sizeof record};
}

// Each of the tables has only a header, and each relocation points to the first of them.
std::string binary_with_false_leads(size_t tables, size_t relocations) {
  using namespace std::string_literals;
  std::string headers;
  for (size_t i = 0; i < tables + 8; ++i) headers += "\xf1\xff\xff\xff\0\0\1\10"s;
  std::string pointers;
  for (size_t i = 0; i < relocations; ++i) {
    pointers += stored(Elf64_Rela{8 * i, R_X86_64_RELATIVE, kFirstTable});
  }

  std::string contents;
  std::string sections = stored(Elf64_Shdr{});
  const auto add = [&](Elf64_Shdr section, std::string_view bytes) {
    section.sh_offset = sizeof(Elf64_Ehdr) + contents.size();
    section.sh_size = bytes.size();
    sections += stored(section);
    contents += bytes;
  };
  add({.sh_type = SHT_STRTAB}, "\0.data.rel.ro\0.noptrdata\0\0\0\0\0\0\0\0"s);
  add({1, SHT_PROGBITS, SHF_ALLOC, kFirstTable}, headers);
  add({14, SHT_PROGBITS, SHF_ALLOC, 2 * kFirstTable}, std::string(8, '\0'));
  add({.sh_type = SHT_RELA}, pointers);
  return stored(Elf64_Ehdr{.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
                           .e_type = ET_DYN,
                           .e_machine = EM_X86_64,
                           .e_version = EV_CURRENT,
                           .e_shoff = sizeof(Elf64_Ehdr) + contents.size(),
                           .e_ehsize = sizeof(Elf64_Ehdr),
                           .e_shentsize = sizeof(Elf64_Shdr),
                           .e_shnum = 5,
                           .e_shstrndx = 1}) +
         contents + sections;
}

TEST(GoSections, FalseLeadsDoNotMultiply) {
  for (const size_t tables : {size_t{1}, size_t{30'000}}) {
    const auto file = ElfFile::from_bytes(binary_with_false_leads(tables, 30'000));
    ASSERT_TRUE(file != nullptr && file->section(".noptrdata") != nullptr);
    ASSERT_TRUE(GoTable::has_header(file->bytes_at(kFirstTable)));
    const std::clock_t start = std::clock();
    EXPECT_FALSE(find_go_table(*file));
    EXPECT_LT(std::clock() - start, 2 * CLOCKS_PER_SEC);
  }
}

}  // namespace
}  // namespace flamekit::test
