#include "symbols/linux/elf_excerpt.h"

#include <fmt/format.h>

#include <deque>

#include "base/error.h"

namespace flamekit {
namespace {

class Excerpt {
 public:
  Excerpt(const ElfFile& source, const File& target)
      : target_(target), elf_(elf_begin(target.descriptor(), ELF_C_WRITE, nullptr), elf_end) {
    GElf_Ehdr original{};
    check(gelf_getehdr(source.handle(), &original) != nullptr &&
          gelf_newehdr(elf_.get(), gelf_getclass(source.handle())) != nullptr);
    GElf_Ehdr header{.e_type = ET_EXEC,
                     .e_machine = original.e_machine,
                     .e_version = EV_CURRENT,
                     .e_flags = original.e_flags,
                     .e_shstrndx = 1};
    std::ranges::copy(original.e_ident, std::begin(header.e_ident));
    check(gelf_update_ehdr(elf_.get(), &header) != 0);
    using namespace std::string_view_literals;
    add_section({.sh_type = SHT_STRTAB}, "\0.text\0"sv);
  }

  void add_code(uint64_t address, std::string_view bytes) {
    add_section({.sh_name = 1,
                 .sh_type = SHT_PROGBITS,
                 .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                 .sh_addr = address},
                bytes);
  }

  void finish() { check(elf_update(elf_.get(), ELF_C_WRITE) >= 0); }

 private:
  void add_section(GElf_Shdr header, std::string_view bytes) {
    Elf_Scn* const section = elf_newscn(elf_.get());
    Elf_Data* const data = elf_newdata(section);
    check(data != nullptr && gelf_update_shdr(section, &header) != 0);
    data->d_buf = contents_.emplace_back(bytes).data();
    data->d_size = bytes.size();
    data->d_align = 1;
  }

  void check(bool has_worked) const {
    if (has_worked) return;
    throw Error(
        fmt::format("{}: {}; free some space, or set TMPDIR", target_.name(), elf_errmsg(-1)));
  }

  const File& target_;
  std::deque<std::string> contents_;
  std::unique_ptr<Elf, decltype(&elf_end)> elf_;
};

}  // namespace

void write_excerpt(const ElfFile& source, std::span<const SymbolRange> ranges, const File& target) {
  Excerpt excerpt(source, target);
  for (const auto [address, size] : ranges)
    excerpt.add_code(address, source.code_at(address).substr(0, size));
  excerpt.finish();
}

}  // namespace flamekit
