// One ELF file, mapped into memory: its segments and sections. Use it under a FaultGuard.
#pragma once

#include <gelf.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/large_vector.h"
#include "symbols/binary.h"
#include "symbols/linux/mapped_file.h"

namespace flamekit {

struct ElfSection {
  Elf_Scn* handle = nullptr;
  GElf_Shdr header{};
  std::string_view name;

  bool holds(uint64_t address) const { return address - header.sh_addr < header.sh_size; }

  // As stored. Empty if the content was stripped.
  std::string_view bytes() const;
};

class ElfFile {
 public:
  // Null unless there is an ELF file to be had.
  static std::unique_ptr<ElfFile> open(const std::string& path);
  static std::unique_ptr<ElfFile> from_bytes(std::string bytes);

  Elf* handle() const { return elf_.get(); }
  const std::string& path() const { return path_; }
  Date written() const { return mapping_ ? mapping_->status().written() : INT64_MIN; }
  const std::string& build_id() const { return build_id_; }
  Architecture architecture() const;
  uint64_t entry_point() const { return header_.e_entry; }
  bool is_arm32() const { return header_.e_machine == EM_ARM; }
  bool is_x86() const { return header_.e_machine == EM_X86_64 || header_.e_machine == EM_386; }

  const std::vector<GElf_Phdr>& loaded_segments() const { return segments_; }
  const std::vector<ElfSection>& sections() const { return sections_; }  // by their numbers

  // It was truncated, or is still being written.
  bool is_cut() const { return is_cut_; }

  // As for a Binary.
  Intact intact();
  uint64_t copy_to_memory(uint64_t most_bytes);

  // Null unless the file has the section's content.
  const ElfSection* section(std::string_view name) const;
  bool has_dwarf() const;

  // A separate debug file has not: it keeps the addresses of code, but not its bytes or offsets.
  bool has_code() const;

  // The address at which the mapping starts, if it is just as large as a segment of code.
  std::optional<uint64_t> segment_mapped_as(FileRange mapped) const;

  // Whether a mapping from the start of the file ends where one of code would. V8 logs such ones.
  bool has_code_ending_like(FileRange mapped) const;

  // The bytes from `address` to the end of its section.
  std::string_view code_at(uint64_t address) const { return bytes_with(SHF_EXECINSTR, address); }

  // The same, for data too.
  std::string_view bytes_at(uint64_t address) const { return bytes_with(SHF_ALLOC, address); }

  // Before libdw sees the file. It would inflate every debug section, slowly, and only from zlib.
  void inflate_dwarf();

  // Also before libdw sees the file, which then does not find the section.
  void hide_section(std::string_view name);

 private:
  ElfFile() = default;
  bool adopt(Elf* elf);
  std::vector<FileRange> header_ranges() const;
  std::string_view bytes_with(uint64_t section_flag, uint64_t address) const;
  void inflate(ElfSection& section);

  std::string memory_;
  std::unique_ptr<MappedFile> mapping_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_{nullptr, elf_end};
  std::string path_;
  bool is_cut_ = false;
  bool has_copied_symbols_ = false;
  bool has_changed_ = false;
  GElf_Ehdr header_{};
  std::vector<GElf_Phdr> segments_;
  std::vector<ElfSection> sections_;
  std::string build_id_;
  std::vector<LargeVector<char>> inflated_;
};

}  // namespace flamekit
