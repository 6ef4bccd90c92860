#include "symbols/linux/go_sections.h"

#include "base/bytes.h"
#include "base/text.h"

namespace flamekit {
namespace {

// Calls `visit` with the address of each aligned copy of `text`, until it returns true.
template <class Visit>
bool any_copy_in(const ElfSection& section, std::string_view text, Visit visit) {
  const std::string_view bytes = section.bytes();
  for (size_t at = bytes.find(text); at != kNotFound; at = bytes.find(text, at + 1)) {
    const uint64_t address = section.header.sh_addr + at;
    if (address % 8 == 0 && visit(address)) return true;
  }
  return false;
}

class GoTableSearch {
 public:
  explicit GoTableSearch(const ElfFile& file) : file_(file) {}

  // The table has a section of its own, unless another linker has merged it into `.data.rel.ro`.
  std::optional<GoTable> find() {
    for (const ElfSection& section : file_.sections()) {
      if (section.name.ends_with(".gopclntab")) {
        try_table_at(section.header.sh_addr);
        return table_;
      }
    }
    const ElfSection* merged = file_.section(".data.rel.ro");
    for (const std::string_view magic : {"\xf1\xff\xff\xff", "\xf0\xff\xff\xff"}) {
      if (merged == nullptr || table_) break;
      any_copy_in(*merged, magic, [this](uint64_t address) { return try_table_at(address); });
    }
    return table_;
  }

 private:
  // The runtime's module starts with a pointer to the table.
  bool try_table_at(uint64_t table) {
    if (!GoTable::has_header(file_.bytes_at(table)) || !may_follow_lead()) return false;
    const LoadedBinary binary{[this](uint64_t address) { return file_.bytes_at(address); },
                              [this](uint64_t address) { return pointer_at(address); }};
    const auto try_module = [&](uint64_t module) {
      if (may_follow_lead()) table_ = GoTable::open(binary, module);
      return table_.has_value();
    };
    std::string pointer;
    append_little_endian(pointer, table);
    for (const std::string_view name : {".go.module", ".noptrdata"}) {
      const ElfSection* section = file_.section(name);
      if (section != nullptr && any_copy_in(*section, pointer, try_module)) return true;
    }
    return any_relocation(
        [&](uint64_t place, uint64_t target) { return target == table && try_module(place); });
  }

  // Each table and each module that is tried may cost a pass over the relocations. A real binary
  // has one table, and few pointers to it.
  bool may_follow_lead() {
    constexpr size_t kMostLeads = 32;
    return ++leads_ <= kMostLeads;
  }

  // In a position-independent file, some linkers leave a pointer zero, for the loader to fill in.
  uint64_t pointer_at(uint64_t address) const {
    const std::string_view bytes = file_.bytes_at(address);
    uint64_t pointer = bytes.size() < 8 ? 0 : ByteReader(bytes).read<uint64_t>();
    if (pointer != 0) return pointer;
    any_relocation([&](uint64_t place, uint64_t target) {
      if (place == address) pointer = target;
      return place == address;
    });
    return pointer;
  }

  template <class Visit>
  bool any_relocation(Visit visit) const {
    for (const ElfSection& section : file_.sections()) {
      if (section.header.sh_type != SHT_RELA) continue;
      Elf_Data* data = elf_getdata(section.handle, nullptr);
      GElf_Rela relocation{};
      for (int i = 0; gelf_getrela(data, i, &relocation) != nullptr; ++i) {
        if (visit(relocation.r_offset, target_of(relocation, section))) return true;
      }
    }
    return false;
  }

  // A plugin's pointers go by way of its symbols.
  uint64_t target_of(const GElf_Rela& relocation, const ElfSection& section) const {
    GElf_Sym symbol{};
    const auto index = static_cast<int>(GELF_R_SYM(relocation.r_info));
    if (index != 0 && section.header.sh_link < file_.sections().size()) {
      const ElfSection& symbols = file_.sections()[section.header.sh_link];
      gelf_getsym(elf_getdata(symbols.handle, nullptr), index, &symbol);
    }
    return symbol.st_value + static_cast<uint64_t>(relocation.r_addend);
  }

  const ElfFile& file_;
  std::optional<GoTable> table_;
  size_t leads_ = 0;
};

}  // namespace

std::optional<GoTable> find_go_table(const ElfFile& file) {
  // Every linker keeps this section of Go's, so other binaries need no search.
  if (file.section(".noptrdata") == nullptr) return std::nullopt;
  return GoTableSearch(file).find();
}

}  // namespace flamekit
