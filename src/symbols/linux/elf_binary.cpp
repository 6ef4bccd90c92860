#include "symbols/linux/elf_binary.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "symbols/call_site.h"
#include "symbols/go_rules.h"
#include "symbols/linux/call_frames.h"
#include "symbols/linux/debug_files.h"
#include "symbols/linux/elf_excerpt.h"
#include "symbols/linux/fault_guard.h"
#include "symbols/linux/go_sections.h"
#include "symbols/ocaml_rules.h"

namespace flamekit {

ElfBinary::ElfBinary(std::unique_ptr<ElfFile> file, BinaryName name, SymbolOptions options)
    : file_(std::move(file)),
      name_(std::move(name)),
      options_(std::move(options)),
      eh_frame_(file_->has_code() ? dwarf_getcfi_elf(file_->handle()) : nullptr, dwarf_cfi_end) {}

uint64_t ElfBinary::base_address() const {
  const std::vector<GElf_Phdr>& segments = file_->loaded_segments();
  return segments.empty() ? 0 : segments.front().p_vaddr;
}

std::optional<uint64_t> ElfBinary::address_of(uint64_t file_offset, FileRange mapped) const {
  for (const GElf_Phdr& segment : file_->loaded_segments()) {
    const uint64_t distance = file_offset - segment.p_offset;
    if (file_->has_code() && distance < segment.p_filesz) return segment.p_vaddr + distance;
  }
  // A debug file has other offsets, and the rest of a segment's last page is in no segment.
  const std::optional<uint64_t> start = file_->segment_mapped_as(mapped);
  return start ? std::optional(*start + (file_offset - mapped.offset)) : std::nullopt;
}

template <class Read>
auto ElfBinary::guarded(Read read) {
  const FaultGuard guard;
  auto result = read();
  has_faulted_ = has_faulted_ || guard.has_faulted();
  return result;
}

Intact ElfBinary::intact() {
  intact_ = std::min(intact_, file_->intact());
  if (debug_file_ && *debug_file_ != nullptr) intact_ = std::min(intact_, (*debug_file_)->intact());
  if ((shared_dwarf_ != nullptr && shared_dwarf_->intact() != Intact::everything) ||
      (dwarf_ && dwarf_->has_split_file_changed())) {
    intact_ = std::min(intact_, Intact::symbols);
  }
  // No change explains it, so a disk or a file server has failed, and any byte may be missing.
  if (has_faulted_ && intact_ == Intact::everything) intact_ = Intact::nothing;
  return intact_;
}

bool ElfBinary::has_met_stale_dwarf() const {
  return lacks_shared_dwarf_ || (dwarf_ && dwarf_->has_met_stale_split_file());
}

uint64_t ElfBinary::copy_to_memory(uint64_t most_bytes) {
  return guarded([&] {
    const uint64_t bytes = file_->copy_to_memory(most_bytes);
    // A build writes the debug file anew too. No server is asked while the program runs.
    if (options_.debuginfod || &debug_file() == file_.get()) return bytes;
    return bytes + debug_file().copy_to_memory(most_bytes - bytes);
  });
}

ElfFile& ElfBinary::debug_file() {
  if (!debug_file_) {
    const bool is_whole = file_->has_dwarf() || !file_->has_code();
    debug_file_ = is_whole ? nullptr : find_debug_file(name_, file_.get(), options_);
  }
  return *debug_file_ != nullptr ? **debug_file_ : *file_;
}

DwarfIndex& ElfBinary::dwarf() {
  if (dwarf_) return *dwarf_;
  // Stripping leaves the link behind.
  if (debug_file().has_dwarf() && debug_file().section(".gnu_debugaltlink") != nullptr) {
    shared_dwarf_ = find_shared_dwarf(name_, debug_file(), options_);
    lacks_shared_dwarf_ = shared_dwarf_ == nullptr;
  }
  return dwarf_.emplace(debug_file(), shared_dwarf_.get());
}

const GoTable* ElfBinary::go_table() {
  if (intact_ != Intact::everything) return nullptr;
  if (!go_table_) go_table_ = find_go_table(*file_);
  return *go_table_ ? &**go_table_ : nullptr;
}

// An executable exports the runtime's symbols, for its plugins, which import them.
bool ElfBinary::has_ocaml_code() {
  if (!has_ocaml_code_) has_ocaml_code_ = find_symbol("caml_call_gc").has_value();
  return *has_ocaml_code_;
}

void ElfBinary::load_symbols() {
  std::vector<Symbol> symbols;
  const auto append = [&](const ElfFile* file, std::string_view table_name) {
    const ElfSection* table = file != nullptr ? file->section(table_name) : nullptr;
    if (table != nullptr) append_symbols(*file, *table, symbols);
    return table != nullptr;
  };
  if (!append(file_.get(), ".symtab") && !append(&debug_file(), ".symtab")) {
    mini_debug_info_ = unpack_mini_debug_info(*file_);
    append(mini_debug_info_.get(), ".symtab");  // it leaves out what `.dynsym` has
    append(file_.get(), ".dynsym");
  }
  symbols_.emplace(std::move(symbols));
}

const ElfSection* ElfBinary::plt_at(uint64_t address) const {
  for (const ElfSection& section : file_->sections()) {
    if (section.holds(address) && is_plt(section)) return &section;
  }
  return nullptr;
}

bool ElfBinary::is_padding(uint64_t address) const {
  return file_->architecture() == Architecture::x86_64 &&
         starts_with_any(file_->code_at(address), {"\xcc", "\x90"});
}

std::string_view ElfBinary::symbol_at(uint64_t address) {
  if (!symbols_) load_symbols();
  const std::string_view symbol = symbols_->name_at(address);
  if (!symbol.empty()) return symbol;
  const ElfSection* plt = plt_at(address);
  // V8 and signals return to a function's first byte, so the "call" before it is only padding.
  if (plt == nullptr) return is_padding(address) ? symbols_->name_at(address + 1) : "";
  if (!stubs_) stubs_.emplace(plt_symbols(*file_, *symbols_, texts_));
  const std::string_view stub = stubs_->name_at(address);
  return stub.empty() ? plt->name : stub;
}

SourceFrames ElfBinary::frames_at(uint64_t address, bool with_lines) {
  return guarded([&] {
    SourceFrames frames = find_frames(address, with_lines);
    // The file may change before they are used.
    for (SourceFrame& frame : frames) frame.symbol = texts_[texts_.intern(frame.symbol)];
    return frames;
  });
}

SourceFrames ElfBinary::find_frames(uint64_t address, bool with_lines) {
  // Go's table comes first, so that stripping changes nothing.
  SourceFrames frames =
      go_table() != nullptr ? go_table()->frames_at(address, with_lines) : SourceFrames();
  for (SourceFrame& frame : frames) frame.file = texts_[texts_.intern(frame.file)];
  if (!frames.empty()) return frames;

  if (intact_ == Intact::everything) frames = dwarf().frames_at(address, with_lines);
  // The names of most inlined functions are in that file.
  if (lacks_shared_dwarf_ && frames.size() > 1) frames.clear();
  if (frames.empty()) frames.emplace_back();
  // The symbol says more than DWARF does: it tells `f.cold` and `f.part.0` from `f`.
  if (const std::string_view symbol = symbol_at(address); !symbol.empty()) {
    frames.front().symbol = symbol;
  }
  if (frames.size() == 1 && frames.front().symbol.empty()) frames.clear();
  return frames;
}

std::optional<SymbolRange> ElfBinary::find_symbol(std::string_view name) {
  return guarded([&]() -> std::optional<SymbolRange> {
    for (const std::string_view table_name : {".dynsym", ".symtab"}) {
      const ElfSection* table = file_->section(table_name);
      if (table == nullptr) continue;
      if (const auto symbol = symbol_named(*file_, *table, name)) return symbol;
    }
    return std::nullopt;
  });
}

std::vector<uint64_t> ElfBinary::function_starts() {
  return guarded([&] {
    if (!symbols_) load_symbols();
    return symbols_->named_starts();
  });
}

std::optional<SymbolRange> ElfBinary::function_at(uint64_t address) {
  return guarded([&]() -> std::optional<SymbolRange> {
    if (file_->code_at(address).empty()) return std::nullopt;
    if (!symbol_at(address).empty()) {
      const auto range = symbols_->range_at(address);
      return range || !stubs_ ? range : stubs_->range_at(address);
    }
    const auto frame = go_table() != nullptr ? go_table()->frame_at(address) : std::nullopt;
    if (!frame) return std::nullopt;
    return SymbolRange{frame->entry, frame->end - frame->entry};
  });
}

std::string_view ElfBinary::callee_at(uint64_t address) {
  return guarded([&] {
    std::string_view symbol = symbol_at(address);
    if (symbol.empty() && go_table() != nullptr) {
      symbol = go_table()->frame_at(address).value_or(GoFrame()).name;
    }
    if (symbol.empty() && is_slot(*file_, address)) {
      if (!slots_) slots_ = slot_targets(*file_, *symbols_);
      if (const auto slot = slots_->find(address); slot != slots_->end()) symbol = slot->second;
    }
    return texts_[texts_.intern(symbol)];
  });
}

void ElfBinary::save_code(std::span<const SymbolRange> functions, const File& file) {
  if (file_->is_arm32()) {
    throw Error(name_.path +
                " is for 32-bit ARM, whose two instruction sets flamekit cannot tell apart; use "
                "`perf annotate`");
  }
  guarded([&] {
    write_excerpt(*file_, functions, file);
    return true;
  });
}

// `mov x8, #139` and `svc #0`. A caller's address is one short of them.
bool ElfBinary::is_arm64_signal_return(uint64_t address) const {
  constexpr std::string_view kCode("\x68\x11\x80\xd2\x01\x00\x00\xd4", 8);
  return file_->architecture() == Architecture::arm64 &&
         (file_->code_at(address + 1).starts_with(kCode) ||
          file_->code_at(address).starts_with(kCode) ||
          file_->code_at(address - 4).starts_with(kCode));
}

// For assembly that has no rules, and a shape that tells.
std::optional<UnwindRule> ElfBinary::rule_of_assembly(uint64_t address) const {
  // Where a thread stops that was asked to during an exec.
  if (address == file_->entry_point()) return UnwindRule{};
  if (file_->architecture() != Architecture::x86_64) return std::nullopt;
  // glibc has none from the `syscall` of `clone` to its `ret`, as they would be wrong for the new
  // thread. Nearly all samples there are the old one's, which has pushed nothing.
  constexpr std::string_view kSystemCallAndTest = "\x0f\x05\x48\x85\xc0";
  if (contains(file_->code_at(address - 9).substr(0, 14), kSystemCallAndTest)) {
    return entry_rule(Architecture::x86_64);
  }
  // `push %rbp; mov %rsp, %rbp`, and no `ret` since.
  constexpr uint64_t kShortFunction = 64;
  const std::string_view before =
      file_->code_at(address - kShortFunction).substr(0, kShortFunction);
  const size_t prologue = before.rfind("\x55\x48\x89\xe5");
  if (prologue == kNotFound || contains(before.substr(prologue), "\xc3")) return std::nullopt;
  return frame_pointer_rule(Architecture::x86_64);
}

std::optional<UnwindRule> ElfBinary::unwind_rule(uint64_t address) {
  return guarded([&] { return find_rule(address); });
}

bool ElfBinary::refutes_guess(uint64_t address) {
  return guarded([&] {
    const std::string_view code = file_->code_at(address + 1 - kCallSiteBytes);
    const CallSite site =
        read_call_site(code.substr(0, kCallSiteBytes), address + 1, file_->architecture());
    if (!site.target) return !site.may_be_call;
    return plt_at(*site.target) == nullptr && find_rule(*site.target).has_value();
  });
}

std::optional<UnwindRule> ElfBinary::find_rule(uint64_t address) {
  const Architecture architecture = file_->architecture();
  if (architecture == Architecture::other) return std::nullopt;
  if (is_arm64_signal_return(address)) return arm64_signal_rule();
  if (const auto frame = go_table() != nullptr ? go_table()->frame_at(address) : std::nullopt) {
    return go_rule(*frame, *go_table(), architecture);
  }
  const DescribedCode code{[this](uint64_t at) { return file_->code_at(at); },
                           [this](uint64_t at) { return described_rule(at); }};
  const bool is_ocaml = architecture == Architecture::x86_64 && has_ocaml_code();
  std::optional<UnwindRule> rule = is_ocaml ? ocaml_rule(code, address) : described_rule(address);
  return rule ? rule : rule_of_assembly(address);
}

std::optional<UnwindRule> ElfBinary::described_rule(uint64_t address) {
  const Architecture architecture = file_->architecture();
  if (auto rule = rule_in(eh_frame_.get(), architecture, address)) return rule;
  if (plt_at(address) != nullptr) return entry_rule(architecture);
  if (intact_ != Intact::everything) return std::nullopt;
  const ElfFile& debug = debug_file();
  if (debug.section(".debug_frame") == nullptr && debug.section(".zdebug_frame") == nullptr) {
    return std::nullopt;
  }
  return rule_in(dwarf().call_frames(), architecture, address);
}

}  // namespace flamekit
