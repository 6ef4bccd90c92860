#include "symbols/linux/dwarf_index.h"

#include <dwarf.h>

#include <algorithm>
#include <filesystem>

namespace flamekit {
namespace {

Dwarf* open_dwarf(ElfFile& file) {
  file.inflate_dwarf();
  file.hide_section(".gnu_debugaltlink");  // libdw would follow it without checking the build id
  return dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr);
}

std::optional<uint32_t> number_of(Dwarf_Die& entry, unsigned attribute_name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  if (dwarf_formudata(dwarf_attr_integrate(&entry, attribute_name, &attribute), &number) != 0) {
    return std::nullopt;
  }
  return static_cast<uint32_t>(number);
}

const char* file_of_call(Dwarf_Die& call) {
  const std::optional<uint32_t> index = number_of(call, DW_AT_call_file);
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  if (!index ||
      dwarf_getsrcfiles(dwarf_diecu(&call, &unit, nullptr, nullptr), &files, nullptr) != 0) {
    return nullptr;
  }
  return dwarf_filesrc(files, *index, nullptr, nullptr);
}

}  // namespace

DwarfIndex::DwarfIndex(ElfFile& file, ElfFile* shared)
    : shared_(shared != nullptr ? open_dwarf(*shared) : nullptr, dwarf_end),
      dwarf_(open_dwarf(file), dwarf_end) {
  if (dwarf_ != nullptr && shared_ != nullptr) dwarf_setalt(dwarf_.get(), shared_.get());
}

void DwarfIndex::append_ranges(Dwarf_Die& entry, size_t owner, std::vector<CodeRange>& ranges) {
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(&entry, next, &base, &start, &end)) > 0;) {
    // A linker leaves the entries of the code that it drops, and moves them to address 0 or 1.
    if (start > 1 && start < end) ranges.push_back({start, end, owner});
  }
}

const DwarfIndex::CodeRange* DwarfIndex::find_range(const std::vector<CodeRange>& sorted,
                                                    uint64_t address) {
  const auto after = std::ranges::upper_bound(sorted, address, {}, &CodeRange::start);
  if (after == sorted.begin() || address >= std::prev(after)->end) return nullptr;
  // Each unit that uses a template claims its code. The linker kept that of the first.
  return &*std::ranges::lower_bound(sorted, std::prev(after)->start, {}, &CodeRange::start);
}

// Not from `.debug_aranges`: clang leaves that out.
void DwarfIndex::find_units() {
  has_found_units_ = true;
  Dwarf_CU* unit = nullptr;
  uint8_t type = 0;
  Dwarf_Die root;
  while (dwarf_get_units(dwarf_.get(), unit, &unit, nullptr, &type, &root, nullptr) == 0) {
    if (type != DW_UT_compile && type != DW_UT_skeleton) continue;
    append_ranges(root, units_.size(), unit_ranges_);
    units_.push_back({root, root});
  }
  std::ranges::stable_sort(unit_ranges_, {}, &CodeRange::start);
}

void DwarfIndex::find_functions(Unit& unit, Search search) {
  Dwarf_Die split{};
  dwarf_cu_info(unit.root.cu, nullptr, nullptr, nullptr, &split, nullptr, nullptr, nullptr);
  if (split.addr != nullptr) unit.scope = split;
  unit.search = search;
  unit.functions.clear();
  unit.function_ranges.clear();

  for (std::vector<Dwarf_Die> scopes{unit.scope}; !scopes.empty();) {
    Dwarf_Die scope = scopes.back();
    scopes.pop_back();
    for_each_child(scope, [&](Dwarf_Die& child) {
      const int tag = dwarf_tag(&child);
      if (tag == DW_TAG_subprogram) {
        const size_t ranges_before = unit.function_ranges.size();
        append_ranges(child, unit.functions.size(), unit.function_ranges);
        if (unit.function_ranges.size() > ranges_before) unit.functions.push_back({child});
      }
      const bool enters =
          search == Search::everywhere || tag == DW_TAG_namespace || tag == DW_TAG_module;
      if (enters && dwarf_haschildren(&child) > 0) scopes.push_back(child);
    });
  }
  std::ranges::stable_sort(unit.function_ranges, {}, &CodeRange::start);
}

// Most of a unit is types, and only a lambda or a nested function has its code inside one.
DwarfIndex::FunctionEntry* DwarfIndex::function_at(Unit& unit, uint64_t address) {
  for (const Search search : {Search::namespaces, Search::everywhere}) {
    if (unit.search < search) find_functions(unit, search);
    if (const CodeRange* range = find_range(unit.function_ranges, address)) {
      return &unit.functions[range->owner];
    }
  }
  return nullptr;
}

void DwarfIndex::find_calls(FunctionEntry& function) {
  function.has_found_calls = true;
  for (std::vector<Dwarf_Die> scopes{function.entry}; !scopes.empty();) {
    Dwarf_Die scope = scopes.back();
    scopes.pop_back();
    for_each_child(scope, [&](Dwarf_Die& child) {
      const int tag = dwarf_tag(&child);
      if (tag == DW_TAG_inlined_subroutine) {
        append_ranges(child, function.calls.size(), function.call_ranges);
        function.calls.push_back(child);
      }
      if (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) scopes.push_back(child);
    });
  }
}

SourceFrames DwarfIndex::frames_at(uint64_t address, bool with_lines) {
  if (dwarf_ == nullptr) return {};
  if (!has_found_units_) find_units();
  const CodeRange* unit_range = find_range(unit_ranges_, address);
  if (unit_range == nullptr) return {};
  Unit& unit = units_[unit_range->owner];
  if (!is_split_file_steady(unit)) return {};
  SourceFrames frames = frames_in(unit, address, with_lines);
  return is_split_file_steady(unit) ? frames : SourceFrames();
}

bool DwarfIndex::is_split_file_steady(Unit& unit) {
  if (unit.search == Search::none) {
    Dwarf_Attribute attribute;
    for (const unsigned name : {DW_AT_dwo_name, DW_AT_GNU_dwo_name}) {
      const char* path = dwarf_formstring(dwarf_attr(&unit.root, name, &attribute));
      if (path != nullptr) unit.split_path = full_path(unit, path);
    }
    unit.split_status = status_of(unit.split_path);
  } else if (unit.split_status && status_of(unit.split_path) != unit.split_status) {
    has_split_file_changed_ = true;
  }
  return !has_split_file_changed_;
}

bool DwarfIndex::has_met_stale_split_file() const {
  return std::ranges::any_of(units_, [](const Unit& unit) {
    return unit.split_status && unit.scope.addr == unit.root.addr;
  });
}

SourceFrames DwarfIndex::frames_in(Unit& unit, uint64_t address, bool with_lines) {
  std::vector<Dwarf_Die> entries;
  if (FunctionEntry* function = function_at(unit, address)) {
    if (!function->has_found_calls) find_calls(*function);
    entries.push_back(function->entry);
    for (const auto& [start, end, call] : function->call_ranges) {
      if (start <= address && address < end) entries.push_back(function->calls[call]);
    }
  }
  // Assembly has lines, but often no functions.
  SourceFrames frames(std::max<size_t>(entries.size(), 1));
  for (size_t i = 0; i < entries.size(); ++i) frames[i].symbol = names_.name_of(entries[i]);
  if (with_lines) add_lines(unit, address, entries, frames);
  return frames;
}

void DwarfIndex::add_lines(Unit& unit, uint64_t address, std::vector<Dwarf_Die>& entries,
                           SourceFrames& frames) {
  for (size_t i = 0; i < entries.size(); ++i) {
    frames[i].first_line = number_of(entries[i], DW_AT_decl_line).value_or(0);
    if (i == 0) continue;
    frames[i - 1].file = full_path(unit, file_of_call(entries[i]));
    frames[i - 1].line = number_of(entries[i], DW_AT_call_line).value_or(0);
  }
  if (Dwarf_Line* row = dwarf_getsrc_die(&unit.root, address)) {
    int line = 0;
    dwarf_lineno(row, &line);
    frames.back().file = full_path(unit, dwarf_linesrc(row, nullptr, nullptr));
    frames.back().line = static_cast<uint32_t>(line);
  }
}

std::string_view DwarfIndex::full_path(Unit& unit, const char* path) {
  if (path == nullptr) return {};
  std::string_view& known = unit.full_paths[reinterpret_cast<uintptr_t>(path)];
  if (!known.empty()) return known;
  Dwarf_Attribute attribute;
  const char* folder = dwarf_formstring(dwarf_attr(&unit.root, DW_AT_comp_dir, &attribute));
  const bool has_folder = folder != nullptr && folder[0] == '/';
  const std::filesystem::path full = std::filesystem::path(has_folder ? folder : "") / path;
  return known = paths_[paths_.intern(full.lexically_normal().native())];
}

}  // namespace flamekit
