#include "symbols/linux/elf_symbols.h"

#include "base/bytes.h"
#include "base/text.h"

namespace flamekit {
namespace {

Binding binding_of_symbol(const GElf_Sym& symbol) {
  if (GELF_ST_BIND(symbol.st_info) == STB_WEAK) return Binding::weak;
  return GELF_ST_BIND(symbol.st_info) == STB_LOCAL ? Binding::local : Binding::global;
}

std::string_view name_of(const ElfFile& file, const ElfSection& table, const GElf_Sym& symbol) {
  const char* name = elf_strptr(file.handle(), table.header.sh_link, symbol.st_name);
  return name != nullptr ? name : "";
}

bool is_offset_table(const ElfSection& section) { return contains(section.name, "got"); }

// `jmp *slot(%rip)`, perhaps after `endbr64` and `bnd`.
std::optional<uint64_t> x86_64_slot(std::string_view stub, uint64_t address) {
  std::string_view rest = stub;
  take_prefix(rest, "\xf3\x0f\x1e\xfa");
  take_prefix(rest, "\xf2");
  if (!take_prefix(rest, "\xff\x25") || rest.size() < 4) return std::nullopt;
  const int64_t distance = ByteReader(rest).read<int32_t>();
  return address + (stub.size() - rest.size()) + 4 + static_cast<uint64_t>(distance);
}

// `adrp x16, page` and `ldr x17, [x16, offset]`.
std::optional<uint64_t> arm64_slot(std::string_view stub, uint64_t address) {
  if (stub.size() < 8) return std::nullopt;
  ByteReader code(stub);
  const auto adrp = code.read<uint32_t>();
  const auto ldr = code.read<uint32_t>();
  if ((adrp & 0x9f00001f) != 0x90000010 || (ldr & 0xffc003ff) != 0xf9400211) return std::nullopt;
  const uint32_t bits = (adrp >> 5 & 0x7ffff) << 2 | (adrp >> 29 & 3);
  const int64_t pages = static_cast<int32_t>(bits << 11) >> 11;
  return (address & ~uint64_t{0xfff}) + (static_cast<uint64_t>(pages) << 12) +
         uint64_t{ldr >> 10 & 0xfff} * 8;
}

}  // namespace

void append_symbols(const ElfFile& file, const ElfSection& table, std::vector<Symbol>& symbols) {
  Elf_Data* data = elf_getdata(table.handle, nullptr);
  GElf_Sym symbol{};
  for (int i = 1; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    const unsigned type = GELF_ST_TYPE(symbol.st_info);
    if (type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) continue;
    if (symbol.st_shndx >= file.sections().size()) continue;
    const GElf_Shdr& home = file.sections()[symbol.st_shndx].header;
    if ((home.sh_flags & SHF_EXECINSTR) == 0) continue;
    const std::string_view name = name_of(file, table, symbol);
    // `$x` and `$d` only tell ARM's code from its data.
    if (name.empty() || (type == STT_NOTYPE && name.starts_with('$'))) continue;

    const uint64_t start = symbol.st_value & ~uint64_t{file.is_arm32() ? 1U : 0U};  // Thumb's mark
    const bool is_label = symbol.st_size == 0;
    const uint64_t end = is_label ? home.sh_addr + home.sh_size : start + symbol.st_size;
    symbols.push_back({start, end, name, binding_of_symbol(symbol), is_label});
  }
}

std::optional<SymbolRange> symbol_named(const ElfFile& file, const ElfSection& table,
                                        std::string_view name) {
  // Most binaries lack the name, and one search of their strings shows that.
  if (table.header.sh_link >= file.sections().size() ||
      !contains(file.sections()[table.header.sh_link].bytes(), name)) {
    return std::nullopt;
  }
  Elf_Data* data = elf_getdata(table.handle, nullptr);
  GElf_Sym symbol{};
  for (int i = 1; gelf_getsym(data, i, &symbol) != nullptr; ++i) {
    if (symbol.st_shndx != SHN_UNDEF && name_of(file, table, symbol) == name) {
      return SymbolRange{symbol.st_value, symbol.st_size};
    }
  }
  return std::nullopt;
}

bool is_slot(const ElfFile& file, uint64_t address) {
  return std::ranges::any_of(file.sections(), [&](const ElfSection& section) {
    return is_offset_table(section) && section.holds(address);
  });
}

SlotTargets slot_targets(const ElfFile& file, const SymbolTable& known) {
  // A large program has a million relocations, and few are of these tables.
  uint64_t first = UINT64_MAX;
  uint64_t end = 0;
  for (const ElfSection& section : file.sections()) {
    if (!is_offset_table(section)) continue;
    first = std::min(first, section.header.sh_addr);
    end = std::max(end, section.header.sh_addr + section.header.sh_size);
  }
  SlotTargets targets;
  for (const ElfSection& section : file.sections()) {
    if (section.header.sh_type != SHT_RELA || section.header.sh_link >= file.sections().size()) {
      continue;
    }
    const ElfSection& table = file.sections()[section.header.sh_link];
    Elf_Data* relocations = elf_getdata(section.handle, nullptr);
    Elf_Data* symbols = elf_getdata(table.handle, nullptr);
    GElf_Rela relocation{};
    for (int i = 0; gelf_getrela(relocations, i, &relocation) != nullptr; ++i) {
      if (relocation.r_offset < first || relocation.r_offset >= end) continue;
      GElf_Sym symbol{};
      if (const auto index = static_cast<int>(GELF_R_SYM(relocation.r_info)); index != 0) {
        if (gelf_getsym(symbols, index, &symbol) == nullptr) continue;
        targets[relocation.r_offset] = name_of(file, table, symbol);
      } else {  // one of the file's own, or an ifunc, which is known by its resolver
        targets[relocation.r_offset] = known.name_at(static_cast<uint64_t>(relocation.r_addend));
      }
    }
  }
  return targets;
}

bool is_plt(const ElfSection& section) {
  return section.name.starts_with(".plt") || section.name == ".iplt";
}

std::vector<Symbol> plt_symbols(const ElfFile& file, const SymbolTable& known, StringTable& names) {
  if (file.architecture() == Architecture::other) return {};
  const bool is_arm64 = file.architecture() == Architecture::arm64;
  const SlotTargets targets = slot_targets(file, known);
  std::vector<Symbol> stubs;
  for (const ElfSection& section : file.sections()) {
    if (!is_plt(section)) continue;
    const std::string_view code = section.bytes();
    for (size_t offset = 0; offset < code.size(); offset += is_arm64 ? 4 : 8) {
      const uint64_t address = section.header.sh_addr + offset;
      const auto slot = (is_arm64 ? arm64_slot : x86_64_slot)(code.substr(offset), address);
      const auto target = slot ? targets.find(*slot) : targets.end();
      if (target == targets.end() || target->second.empty()) continue;
      const StringId name = names.intern(std::string(target->second) + "@plt");
      stubs.push_back({address, address + 16, names[name]});
    }
  }
  return stubs;
}

}  // namespace flamekit
