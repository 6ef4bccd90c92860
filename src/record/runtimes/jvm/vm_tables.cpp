#include "record/runtimes/jvm/vm_tables.h"

#include "base/text.h"

namespace flamekit::runtimes::jvm {
namespace {

// Each table's address, the size of its rows, and where in a row each column lies.
constexpr std::string_view kTableSymbols[] = {"Structs",
                                              "StructEntryArrayStride",
                                              "StructEntryTypeNameOffset",
                                              "StructEntryFieldNameOffset",
                                              "StructEntryTypeStringOffset",
                                              "StructEntryIsStaticOffset",
                                              "StructEntryOffsetOffset",
                                              "StructEntryAddressOffset",
                                              "Types",
                                              "TypeEntryArrayStride",
                                              "TypeEntryTypeNameOffset",
                                              "TypeEntryIsIntegerTypeOffset",
                                              "TypeEntryIsUnsignedOffset",
                                              "TypeEntrySizeOffset"};

constexpr size_t kMostTableRows = 8192;

}  // namespace

uint64_t Field::of(ProcessMemory& memory, uint64_t object) const {
  uint64_t value = 0;
  if (!exists() || !memory.copy(object + offset, {reinterpret_cast<char*>(&value), bytes}))
    return 0;
  const int unused_bits = 64 - 8 * bytes;
  return is_signed
             ? static_cast<uint64_t>(static_cast<int64_t>(value << unused_bits) >> unused_bits)
             : value;
}

std::string text_in(ProcessMemory& memory, uint64_t address) {
  constexpr size_t kLongest = 256;
  std::string text;
  while (text.size() < kLongest) {
    const std::string_view page = memory.page_from(address + text.size()).substr(0, kLongest);
    const size_t end = page.find('\0');
    text += page.substr(0, end);
    if (page.empty() || end != kNotFound) break;
  }
  return text;
}

std::optional<TableSymbols> find_table_symbols(sampling::Session& session,
                                               const sampling::MapRecord& library) {
  TableSymbols symbols;
  for (const std::string_view name : kTableSymbols) {
    const auto symbol = session.find_symbol(library, "gHotSpotVM" + std::string(name));
    if (!symbol) return std::nullopt;
    symbols[name] = symbol->address;
  }
  return symbols;
}

VmTables::VmTables(ProcessMemory& memory, const TableSymbols& symbols) {
  const auto value_of = [&](std::string_view name) { return memory.word(symbols.at(name)); };
  uint64_t row = 0;
  const auto word = [&](std::string_view column) { return memory.word(row + value_of(column)); };
  const auto text = [&](std::string_view column) { return text_in(memory, word(column)); };
  const auto is_set = [&](std::string_view column) {
    return memory.read<int32_t>(row + value_of(column)).value_or(0) != 0;
  };

  row = value_of("Types");
  for (size_t count = 0; count < kMostTableRows; ++count, row += value_of("TypeEntryArrayStride")) {
    const std::string name = text("TypeEntryTypeNameOffset");
    if (name.empty()) break;
    types_[name] = {word("TypeEntrySizeOffset"),
                    is_set("TypeEntryIsIntegerTypeOffset") && !is_set("TypeEntryIsUnsignedOffset")};
  }

  row = value_of("Structs");
  for (size_t count = 0; count < kMostTableRows;
       ++count, row += value_of("StructEntryArrayStride")) {
    const std::string owner = text("StructEntryTypeNameOffset");
    if (owner.empty()) break;
    // Most pointers' types have no row.
    const auto known = types_.find(text("StructEntryTypeStringOffset"));
    const Type type = known == types_.end() ? Type{8, false} : known->second;
    const bool is_static = is_set("StructEntryIsStaticOffset");
    fields_[owner + "::" + text("StructEntryFieldNameOffset")] = {
        word(is_static ? "StructEntryAddressOffset" : "StructEntryOffsetOffset"),
        static_cast<uint8_t>(std::min<uint64_t>(type.bytes, 8)), type.is_signed};
  }
}

Field VmTables::field(std::initializer_list<std::string_view> names) const {
  for (const std::string_view name : names) {
    if (const auto found = fields_.find(name); found != fields_.end()) return found->second;
  }
  return {};
}

uint64_t VmTables::size_of(std::string_view type) const {
  const auto found = types_.find(type);
  return found == types_.end() ? 0 : found->second.bytes;
}

}  // namespace flamekit::runtimes::jvm
