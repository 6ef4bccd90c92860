#include "symbols/linux/elf_file.h"

#include <elfutils/libdwelf.h>
#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <span>

#include "base/text.h"
#include "io/named_file.h"
#include "symbols/build_id.h"

namespace flamekit {
namespace {

void start_libelf() { [[maybe_unused]] static const unsigned version = elf_version(EV_CURRENT); }

// These say where variables live and what macros mean, and are often half of the whole.
bool is_unused_dwarf(std::string_view name) {
  return name.starts_with(".debug_loc") || name.starts_with(".debug_mac") ||
         name.starts_with(".debug_pub") || name == ".debug_aranges" || name == ".debug_names";
}

bool inflate_into(std::span<char> target, std::string_view packed, uint32_t method) {
  constexpr uint32_t kZstdMethod = 2;
  if (method == kZstdMethod) {
    return ZSTD_decompress(target.data(), target.size(), packed.data(), packed.size()) ==
           target.size();
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  return method == ELFCOMPRESS_ZLIB && inflater != nullptr &&
         libdeflate_zlib_decompress(inflater.get(), packed.data(), packed.size(), target.data(),
                                    target.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

// All that naming and unwinding read, but for DWARF and the code itself.
bool serves_symbols(const ElfSection& section) {
  const GElf_Word type = section.header.sh_type;
  if (type == SHT_NOBITS) return false;
  return type == SHT_SYMTAB || type == SHT_DYNSYM || type == SHT_STRTAB || type == SHT_RELA ||
         starts_with_any(section.name, {".eh_frame", ".plt", ".iplt", ".gnu_debug"});
}

void hide(ElfSection& section) {
  section.header.sh_type = SHT_NOBITS;
  gelf_update_shdr(section.handle, &section.header);
}

}  // namespace

std::string_view ElfSection::bytes() const {
  const Elf_Data* data = header.sh_type == SHT_NOBITS ? nullptr : elf_getdata(handle, nullptr);
  if (data == nullptr || data->d_buf == nullptr) return {};
  return {static_cast<const char*>(data->d_buf), data->d_size};
}

std::unique_ptr<ElfFile> ElfFile::open(const std::string& path) {
  // A small file costs less to copy than to watch, and then needs no descriptor.
  constexpr uint64_t kSmallBytes = uint64_t{256} << 10;
  std::optional<File> file = open_named_file(path);
  std::unique_ptr<MappedFile> mapping = file ? MappedFile::map(*std::move(file)) : nullptr;
  if (mapping == nullptr) return nullptr;
  const std::span<char> bytes = mapping->bytes();
  if (bytes.size() <= kSmallBytes) mapping->copy_all();

  start_libelf();
  std::unique_ptr<ElfFile> opened(new ElfFile);
  opened->path_ = path;
  opened->mapping_ = std::move(mapping);
  if (!opened->adopt(elf_memory(bytes.data(), bytes.size()))) return nullptr;
  // libelf checks the headers once, and trusts them from then on.
  const bool is_steady = opened->mapping_->copy(opened->header_ranges());
  // It also finds no sections if their headers, which end the file, are not all there.
  opened->is_cut_ = !is_steady || (opened->header_.e_shoff != 0 && opened->sections_.size() <= 1);
  return opened;
}

std::unique_ptr<ElfFile> ElfFile::from_bytes(std::string bytes) {
  start_libelf();
  std::unique_ptr<ElfFile> opened(new ElfFile);
  std::string& memory = opened->memory_ = std::move(bytes);
  if (!opened->adopt(elf_memory(memory.data(), memory.size()))) return nullptr;
  return opened;
}

bool ElfFile::adopt(Elf* elf) {
  elf_.reset(elf);
  size_t segment_count = 0;
  size_t names_section = 0;
  if (gelf_getehdr(elf, &header_) == nullptr || elf_getphdrnum(elf, &segment_count) != 0 ||
      elf_getshdrstrndx(elf, &names_section) != 0) {
    return false;
  }
  for (int i = 0; static_cast<size_t>(i) < segment_count; ++i) {
    GElf_Phdr segment{};
    if (gelf_getphdr(elf, i, &segment) == nullptr) return false;
    if (segment.p_type == PT_LOAD) segments_.push_back(segment);
  }
  for (Elf_Scn* handle = elf_getscn(elf, 0); handle != nullptr; handle = elf_nextscn(elf, handle)) {
    ElfSection& section = sections_.emplace_back(ElfSection{handle});
    gelf_getshdr(handle, &section.header);
    if (const char* name = elf_strptr(elf, names_section, section.header.sh_name))
      section.name = name;
  }
  const void* id = nullptr;
  if (const ssize_t size = dwelf_elf_gnu_build_id(elf, &id); size > 0) {
    build_id_ = to_hex({static_cast<const char*>(id), static_cast<size_t>(size)});
  }
  return true;
}

std::vector<FileRange> ElfFile::header_ranges() const {
  std::vector<FileRange> ranges{
      {0, header_.e_phoff + uint64_t{header_.e_phnum} * header_.e_phentsize},
      {header_.e_shoff, sections_.size() * header_.e_shentsize}};
  for (const ElfSection& section : sections_) {
    if (section.name == ".shstrtab" || section.name == ".note.gnu.build-id") {
      ranges.push_back({section.header.sh_offset, section.header.sh_size});
    }
  }
  return ranges;
}

Intact ElfFile::intact() {
  has_changed_ = mapping_ != nullptr && mapping_->has_changed();
  if (!has_changed_) return Intact::everything;
  return has_copied_symbols_ ? Intact::symbols : Intact::nothing;
}

uint64_t ElfFile::copy_to_memory(uint64_t most_bytes) {
  if (mapping_ == nullptr || mapping_->is_copied()) return 0;
  if (const uint64_t size = mapping_->bytes().size(); size <= most_bytes) {
    mapping_->copy_all();
    return size;
  }
  std::vector<FileRange> ranges;
  uint64_t size = 0;
  for (const ElfSection& section : sections_) {
    if (!serves_symbols(section)) continue;
    if (section.header.sh_size > most_bytes - size) return 0;
    ranges.push_back({section.header.sh_offset, section.header.sh_size});
    size += section.header.sh_size;
  }
  has_copied_symbols_ = mapping_->copy(ranges);
  return size;
}

Architecture ElfFile::architecture() const {
  if (header_.e_ident[EI_CLASS] != ELFCLASS64) return Architecture::other;
  if (header_.e_machine == EM_X86_64) return Architecture::x86_64;
  return header_.e_machine == EM_AARCH64 ? Architecture::arm64 : Architecture::other;
}

const ElfSection* ElfFile::section(std::string_view name) const {
  const auto found = std::ranges::find(sections_, name, &ElfSection::name);
  return found != sections_.end() && found->header.sh_type != SHT_NOBITS ? &*found : nullptr;
}

bool ElfFile::has_dwarf() const {
  return section(".debug_info") != nullptr || section(".zdebug_info") != nullptr;
}

bool ElfFile::has_code() const {
  return std::ranges::none_of(sections_, [](const ElfSection& section) {
    return (section.header.sh_flags & SHF_EXECINSTR) != 0 && section.header.sh_type == SHT_NOBITS;
  });
}

std::optional<uint64_t> ElfFile::segment_mapped_as(FileRange mapped) const {
  for (const GElf_Phdr& segment : segments_) {
    if ((segment.p_flags & PF_X) == 0) continue;
    for (const uint64_t page : {4096U, 16384U, 65536U}) {
      const uint64_t start = segment.p_vaddr / page * page;
      const uint64_t end = (segment.p_vaddr + segment.p_memsz + page - 1) / page * page;
      const bool starts_alike = !has_code() || segment.p_offset / page * page == mapped.offset;
      if (starts_alike && end - start == mapped.size) return start;
    }
  }
  return std::nullopt;
}

bool ElfFile::has_code_ending_like(FileRange mapped) const {
  return mapped.offset == 0 && std::ranges::any_of(segments_, [&](const GElf_Phdr& segment) {
           const uint64_t start = segment.p_offset / 4096 * 4096;
           return start < mapped.size && segment_mapped_as({start, mapped.size - start});
         });
}

std::string_view ElfFile::bytes_with(uint64_t section_flag, uint64_t address) const {
  if (has_changed_) return {};
  for (const ElfSection& section : sections_) {
    // A section of thread-local zeros takes no room, so the next one has its addresses too.
    if ((section.header.sh_flags & section_flag) == 0 || section.header.sh_type == SHT_NOBITS ||
        !section.holds(address)) {
      continue;
    }
    const std::string_view bytes = section.bytes();
    return bytes.substr(std::min<uint64_t>(address - section.header.sh_addr, bytes.size()));
  }
  return {};
}

void ElfFile::inflate_dwarf() {
  for (ElfSection& section : sections_) {
    if (!section.name.starts_with(".debug_") || (section.header.sh_flags & SHF_COMPRESSED) == 0 ||
        section.header.sh_type == SHT_NOBITS) {
      continue;
    }
    is_unused_dwarf(section.name) ? hide(section) : inflate(section);
  }
}

void ElfFile::hide_section(std::string_view name) {
  for (ElfSection& section : sections_) {
    if (section.name == name) hide(section);
  }
}

void ElfFile::inflate(ElfSection& section) {
  constexpr uint64_t kBestRatio = 2000;
  GElf_Chdr packing{};
  const std::string_view stored = section.bytes();
  if (gelf_getchdr(section.handle, &packing) == nullptr ||
      packing.ch_size / kBestRatio > stored.size()) {
    return hide(section);
  }
  const size_t header_bytes = gelf_fsize(handle(), ELF_T_CHDR, 1, EV_CURRENT);
  LargeVector<char>& content = inflated_.emplace_back(packing.ch_size);
  if (!inflate_into(content, stored.substr(header_bytes), packing.ch_type)) return hide(section);

  // Older releases of libdw read the first, and newer ones the second.
  for (Elf_Data* data :
       {elf_getdata(section.handle, nullptr), elf_rawdata(section.handle, nullptr)}) {
    if (data == nullptr) return hide(section);
    data->d_buf = content.data();
    data->d_size = content.size();
    data->d_type = ELF_T_BYTE;
  }
  section.header.sh_flags &= ~uint64_t{SHF_COMPRESSED};
  gelf_update_shdr(section.handle, &section.header);
}

}  // namespace flamekit
