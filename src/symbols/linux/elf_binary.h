// A Binary made of an ELF file and its debug files.
#pragma once

#include "symbols/binary.h"
#include "symbols/go_table.h"
#include "symbols/linux/dwarf_index.h"
#include "symbols/linux/elf_symbols.h"

namespace flamekit {

class ElfBinary final : public Binary {
 public:
  // `file` may be only a debug file.
  ElfBinary(std::unique_ptr<ElfFile> file, BinaryName name, SymbolOptions options);

  std::string_view build_id() const override { return file_->build_id(); }
  uint64_t base_address() const override;
  std::optional<uint64_t> address_of(uint64_t file_offset, FileRange mapped) const override;
  Intact intact() override;
  bool has_met_stale_dwarf() const override;
  uint64_t copy_to_memory(uint64_t most_bytes) override;
  SourceFrames frames_at(uint64_t address, bool with_lines) override;
  std::optional<UnwindRule> unwind_rule(uint64_t address) override;
  bool refutes_guess(uint64_t address) override;
  std::optional<SymbolRange> find_symbol(std::string_view name) override;
  std::vector<uint64_t> function_starts() override;
  bool has_code() const override { return file_->has_code(); }
  bool is_x86() const override { return file_->is_x86(); }
  std::optional<SymbolRange> function_at(uint64_t address) override;
  std::string_view callee_at(uint64_t address) override;
  void save_code(std::span<const SymbolRange> functions, const File& file) override;

 private:
  template <class Read>
  auto guarded(Read read);

  SourceFrames find_frames(uint64_t address, bool with_lines);
  std::optional<UnwindRule> find_rule(uint64_t address);
  std::optional<UnwindRule> described_rule(uint64_t address);
  const GoTable* go_table();
  bool has_ocaml_code();
  ElfFile& debug_file();
  DwarfIndex& dwarf();
  void load_symbols();
  std::string_view symbol_at(uint64_t address);
  const ElfSection* plt_at(uint64_t address) const;
  bool is_padding(uint64_t address) const;
  bool is_arm64_signal_return(uint64_t address) const;
  std::optional<UnwindRule> rule_of_assembly(uint64_t address) const;

  std::unique_ptr<ElfFile> file_;
  BinaryName name_;
  SymbolOptions options_;
  std::unique_ptr<Dwarf_CFI, decltype(&dwarf_cfi_end)> eh_frame_;

  std::optional<std::unique_ptr<ElfFile>> debug_file_;  // set once it has been looked for
  std::unique_ptr<ElfFile> mini_debug_info_;
  std::unique_ptr<ElfFile> shared_dwarf_;
  std::optional<DwarfIndex> dwarf_;
  std::optional<std::optional<GoTable>> go_table_;  // set once it has been looked for
  std::optional<bool> has_ocaml_code_;
  std::optional<SymbolTable> symbols_;
  std::optional<SymbolTable> stubs_;
  std::optional<SlotTargets> slots_;
  StringTable texts_;
  Intact intact_ = Intact::everything;
  bool lacks_shared_dwarf_ = false;
  bool has_faulted_ = false;
};

}  // namespace flamekit
