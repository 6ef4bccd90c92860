// An executable or a library, with whatever debug information can be found for it.
//
// This is the seam to elfutils: `linux/` implements it, and `portable/` finds no binary. Addresses
// are the binary's own, as its symbol table has them. Everything is parsed when first needed.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "io/file_status.h"
#include "symbols/options.h"
#include "symbols/source_frame.h"
#include "symbols/symbol_table.h"
#include "symbols/unwind_rule.h"

namespace flamekit {

// The part of a file that a process mapped.
struct FileRange {
  uint64_t offset = 0;
  uint64_t size = 0;
};

// What can still be believed of a binary whose files may be overwritten while we read them.
enum class Intact : uint8_t { nothing, symbols, everything };

// One thread at a time may use a Binary. Its answers stay valid as long as it lives, but are right
// only if `intact()` says the same before and after.
class Binary {
 public:
  virtual ~Binary() = default;

  virtual std::string_view build_id() const = 0;

  // What "library-relative" addresses are relative to.
  virtual uint64_t base_address() const = 0;
  virtual std::optional<uint64_t> address_of(uint64_t file_offset, FileRange mapped) const = 0;

  // Looks at its files again. With `symbols`, it goes on to answer from those and from its unwind
  // tables. With `nothing`, it must not be asked any more.
  virtual Intact intact() = 0;

  // Whether an answer lacked inlined frames, as a .dwo or dwz file is not the one that it needs.
  virtual bool has_met_stale_dwarf() const = 0;

  // Before any question: copies into memory what fits in `most_bytes`, the symbols first, so that
  // it stays intact. Returns the bytes that it took.
  virtual uint64_t copy_to_memory(uint64_t most_bytes) = 0;

  virtual SourceFrames frames_at(uint64_t address, bool with_lines) = 0;
  virtual std::optional<UnwindRule> unwind_rule(uint64_t address) = 0;

  // Whether the instruction that ends with this byte has surely not called code without rules:
  // it is no call, or it calls a function of this binary that has one.
  virtual bool refutes_guess(uint64_t address) = 0;

  // A function or a variable that the file itself defines.
  virtual std::optional<SymbolRange> find_symbol(std::string_view name) = 0;

  // Where each of its functions starts, in rising order.
  virtual std::vector<uint64_t> function_starts() = 0;

  // The rest is for disassembling. A binary of which only the debug file was found has no code.
  virtual bool has_code() const = 0;
  virtual bool is_x86() const = 0;
  virtual std::optional<SymbolRange> function_at(uint64_t address) = 0;

  // The symbol of the function that holds this address, or to which this slot of the global offset
  // table points. Empty if there is none.
  virtual std::string_view callee_at(uint64_t address) = 0;

  // Writes an object file with these functions, at their addresses. Throws Error.
  virtual void save_code(std::span<const SymbolRange> functions, const File& file) = 0;
};

inline constexpr std::string_view kVdsoPath = "[vdso]";

// A binary as a profile names it.
struct BinaryName {
  // The file at the path is known to be another one, and a build id may have been taken from that.
  void disown_path() {
    build_id.clear();
    unchanged_since = INT64_MIN;
  }

  std::string path;
  std::string build_id;  // in hex; may be empty

  std::string root;        // the folder that was `/` to its process, if that is not ours
  std::string other_path;  // where it can be had although it was deleted

  // Without a build id, a file at that path is taken only if these say that it is the same one.
  bool is_from_this_machine = false;
  std::optional<Date> unchanged_since;
  std::optional<FileRange> code_range;  // vouches for it if it fits a segment exactly
};

enum class Absence : uint8_t {
  missing,
  changed,
  unverified,   // a file is there, but nothing shows that it is the one that ran
  unsupported,  // this build of flamekit reads no ELF
};

struct FoundBinary {
  std::shared_ptr<Binary> binary;
  Absence absence = Absence::missing;  // if there is no binary
};

FoundBinary find_binary(const BinaryName& name, const SymbolOptions& options);

}  // namespace flamekit
