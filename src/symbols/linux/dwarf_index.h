// Finds the inlined calls, files and lines at an address.
//
// A profile touches little of a large program, so nothing is parsed ahead: a unit is searched for
// its functions, and a function for its calls, when an address first falls in it.
#pragma once

#include <deque>
#include <memory>

#include "symbols/linux/dwarf_names.h"
#include "symbols/linux/elf_file.h"
#include "symbols/source_frame.h"

namespace flamekit {

class DwarfIndex {
 public:
  // The files must outlive the index. `shared` is dwz's, and may be null.
  DwarfIndex(ElfFile& file, ElfFile* shared);

  // Whether a file of split DWARF changed while it was read. libdw maps those by itself.
  bool has_split_file_changed() const { return has_split_file_changed_; }

  // Whether one had changed before that, so that libdw did not take it.
  bool has_met_stale_split_file() const;

  SourceFrames frames_at(uint64_t address, bool with_lines);

  // `.debug_frame`, or null.
  Dwarf_CFI* call_frames() const { return dwarf_getcfi(dwarf_.get()); }

 private:
  struct CodeRange {
    uint64_t start;
    uint64_t end;
    size_t owner;  // an index into the list that goes with the ranges
  };
  struct FunctionEntry {
    Dwarf_Die entry;
    bool has_found_calls = false;
    std::vector<Dwarf_Die> calls;
    std::vector<CodeRange> call_ranges;  // a call's come before those of the calls inside it
  };
  enum class Search : uint8_t { none, namespaces, everywhere };
  struct Unit {
    Dwarf_Die root;   // has the line table
    Dwarf_Die scope;  // has the entries; with split DWARF, in another file
    std::string split_path;
    std::optional<FileStatus> split_status;  // from before libdw opened it
    Search search = Search::none;
    std::deque<FunctionEntry> functions;
    std::vector<CodeRange> function_ranges;
    HashMap<uintptr_t, std::string_view> full_paths;  // by where libdw keeps the path
  };

  static void append_ranges(Dwarf_Die& entry, size_t owner, std::vector<CodeRange>& ranges);
  static const CodeRange* find_range(const std::vector<CodeRange>& sorted, uint64_t address);
  static void find_functions(Unit& unit, Search search);
  static void find_calls(FunctionEntry& function);
  static FunctionEntry* function_at(Unit& unit, uint64_t address);

  void find_units();
  bool is_split_file_steady(Unit& unit);
  SourceFrames frames_in(Unit& unit, uint64_t address, bool with_lines);
  void add_lines(Unit& unit, uint64_t address, std::vector<Dwarf_Die>& entries,
                 SourceFrames& frames);
  std::string_view full_path(Unit& unit, const char* path);

  std::unique_ptr<Dwarf, decltype(&dwarf_end)> shared_;
  std::unique_ptr<Dwarf, decltype(&dwarf_end)> dwarf_;
  bool has_split_file_changed_ = false;
  bool has_found_units_ = false;
  std::deque<Unit> units_;
  std::vector<CodeRange> unit_ranges_;
  DwarfNames names_;
  StringTable paths_;
};

}  // namespace flamekit
