#include "formats/interchange/firefox/stack_reader.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "formats/interchange/firefox/layout.h"
#include "formats/interchange/firefox/location.h"
#include "formats/interchange/firefox/rows.h"
#include "formats/shared/frames/code_places.h"
#include "formats/shared/frames/mapped_code.h"

namespace flamekit::firefox {
namespace {

// From versions 71 and 75 on, a cell without a value holds 0, and the row's flags tell which do.
enum class FrameFlag : uint8_t { inlined = 1, address = 2, category = 4, line = 16, original = 64 };
enum class FunctionFlag : uint8_t { resource = 4, source = 8, line = 16, original = 64 };

template <class Flag>
bool has_flag(JsonValue flags, Flag flag) {
  return (flags.natural<uint32_t>() & static_cast<uint32_t>(flag)) != 0;
}

template <class Flag>
JsonValue if_flagged(JsonValue cell, JsonValue flags, Flag flag) {
  return !flags || has_flag(flags, flag) ? cell : JsonValue();
}

template <class T>
const T* entry_at(const std::vector<T>& table, JsonValue index, std::string_view noun) {
  const std::optional<size_t> found = index.optional_index(table.size(), noun);
  return found ? &table[*found] : nullptr;
}

void set_library(FrameInfo& frame, const Library& library) {
  frame.module = library.path;
  frame.build_id = library.build_id;
}

void locate_in_library(FrameInfo& frame, uint64_t address, const std::vector<Library>& libraries) {
  frame.address = address;
  const auto after = std::ranges::upper_bound(libraries, address, {},
                                              [](const Library& one) { return one.mapping.start; });
  if (after == libraries.begin() || address >= after[-1].mapping.end) return;
  set_library(frame, after[-1]);
  frame.address = address - after[-1].mapping.start + after[-1].mapping.file_offset;
}

// The tables that the frames of a processed profile point into.
class FunctionTables {
 public:
  FunctionTables(const StackTables& tables, Diagnostics& diagnostics)
      : strings_(tables.strings), own_libraries_(read_libraries(tables.owner["libs"])) {
    libraries_ = tables.owner["libs"] ? &own_libraries_ : &tables.process.libraries;
    read_sources(tables.shared);
    read_resources(JsonObject(tables.owner["resourceTable"]));
    read_functions(JsonObject(tables.owner.required("funcTable")), diagnostics);
  }
  FunctionTables(const FunctionTables&) = delete;
  FunctionTables& operator=(const FunctionTables&) = delete;

  const FrameInfo& function(JsonValue index) const {
    return functions_[index.index(functions_.size(), "function")];
  }
  const Library* library(JsonValue index) const { return entry_at(*libraries_, index, "library"); }

  // Where a source map says that code came from.
  const FrameInfo* original(JsonValue index) const {
    return entry_at(originals_, index, "source location");
  }

 private:
  void read_sources(const JsonObject& shared) {
    for_each_row(JsonObject(shared["sources"]), {"filename"},
                 [&](JsonValue name) { sources_.emplace_back(string_at(strings_, name)); });
    for_each_row(JsonObject(shared["sourceLocationTable"]), {"source", "line"},
                 [&](JsonValue source, JsonValue line) {
                   originals_.push_back({.file = sources_[source.index(sources_.size(), "source")],
                                         .line = line.natural<uint32_t>()});
                 });
  }

  void read_resources(const JsonObject& table) {
    const auto add = [&](JsonValue type, JsonValue name, JsonValue library_index) {
      FrameInfo& resource = resources_.emplace_back();
      if (type.natural<int>() != kLibraryResource) return;
      if (name) resource.module = string_at(strings_, name);
      if (const Library* found = library(library_index)) set_library(resource, *found);
    };
    for_each_row(table, {"type", "name", "lib"}, add);
  }

  void read_functions(const JsonObject& table, Diagnostics& diagnostics) {
    const bool has_locations_in_names = !table["fileName"] && !table["source"];
    const auto add = [&](JsonValue name, JsonValue flags, JsonValue resource, JsonValue file_name,
                         JsonValue source, JsonValue line, JsonValue original_index) {
      const std::string& text = string_at(strings_, name);
      FrameInfo info = has_locations_in_names ? parse_location(text) : FrameInfo{.name = text};
      resource = if_flagged(resource, flags, FunctionFlag::resource);
      if (const FrameInfo* found = entry_at(resources_, resource, "resource")) {
        info.module = found->module;
        info.build_id = found->build_id;
      }
      if (file_name) info.file = string_at(strings_, file_name);
      source = if_flagged(source, flags, FunctionFlag::source);
      if (const auto* found = entry_at(sources_, source, "source")) info.file = *found;
      if (if_flagged(line, flags, FunctionFlag::line)) info.first_line = line.natural<uint32_t>();
      if (const auto* found = original(if_flagged(original_index, flags, FunctionFlag::original))) {
        info.file = found->file;
        info.first_line = found->line;
      }
      functions_.push_back(info);
    };
    salvage_rows(
        table,
        {"name", "flags", "resource", "fileName", "source", "lineNumber", "originalLocation"},
        diagnostics, add, [&] { functions_.push_back({.name = kUnknownName}); });
  }

  const Strings& strings_;
  std::vector<Library> own_libraries_;  // before version 41, each thread has a list
  const std::vector<Library>* libraries_;
  std::vector<std::string_view> sources_;
  std::vector<FrameInfo> originals_;
  std::vector<FrameInfo> resources_;
  std::vector<FrameInfo> functions_;
};

}  // namespace

StackId stack_at(const Stacks& stacks, JsonValue index) {
  const StackId* stack = entry_at(stacks, index, "stack");
  return stack == nullptr ? kEmptyStack : *stack;
}

FrameId StackReader::add_frame(FrameInfo info, const Process& process, JsonValue category) {
  const auto* kind =
      std::ranges::find(kKindCategories, process.category(category), &KindCategory::name);
  // Vernier's `Kernel` is Ruby's module of that name.
  if (kind != std::end(kKindCategories) && !process.is_vernier) info.kind = kind->kind;
  if (process.provenance) return profile_.frame(info);  // its names are final

  if (parse_address(info.name)) {
    info.verbatim = std::exchange(info.name, {});
    if (is_mapped_file(info.module)) info.bare = BareAddress::from_base;
    return profile_.symbol_frame(info);
  }
  if (!info.module.empty()) {
    info.symbol = std::exchange(info.name, {});
    return profile_.symbol_frame(info);
  }
  // A script's function or a label is no symbol, and its parentheses are no arguments.
  std::string name;
  if (info.name.empty()) {
    name = info.file.empty() ? kUnknownName : "(root scope) " + std::string(base_name(info.file));
    info.name = name;
  }
  return profile_.frame(info);
}

std::vector<FrameId> StackReader::read_gecko_frames(const StackTables& tables, bool are_callers) {
  std::vector<FrameId> frames;
  const auto add = [&](JsonValue location, JsonValue line, JsonValue category) {
    FrameInfo info = parse_location(string_at(tables.strings, location));
    if (line) info.line = line.natural<uint32_t>();
    if (const std::optional<uint64_t> address = parse_address(info.name)) {
      // A caller's address is the one after its call.
      const bool is_return = are_callers && *address != 0;
      locate_in_library(info, *address - (is_return ? 1 : 0), tables.process.libraries);
    }
    frames.push_back(add_frame(info, tables.process, category));
  };
  // The table is read twice, and its damage reported once.
  Diagnostics repeated;
  salvage_rows(JsonObject(tables.owner.required("frameTable")), {"location", "line", "category"},
               are_callers ? repeated : diagnostics_, add,
               [&] { frames.push_back(unknown_frame()); });
  return frames;
}

std::vector<FrameId> StackReader::read_processed_frames(const StackTables& tables) {
  const FunctionTables functions(tables, diagnostics_);
  std::vector<FrameId> frames;
  const auto add = [&](JsonValue function, JsonValue flags, JsonValue address, JsonValue library,
                       JsonValue depth, JsonValue line, JsonValue original, JsonValue category) {
    FrameInfo info = functions.function(function);
    info.address = if_flagged(address, flags, FrameFlag::address).natural<uint64_t>();
    if (const Library* found = functions.library(if_flagged(library, flags, FrameFlag::address))) {
      set_library(info, *found);
    }
    if (info.address == 0) info.address = parse_address(info.name).value_or(0);
    info.inlined = depth.natural<uint32_t>() > 0 || has_flag(flags, FrameFlag::inlined);
    info.line = if_flagged(line, flags, FrameFlag::line).natural<uint32_t>();
    if (const auto* found = functions.original(if_flagged(original, flags, FrameFlag::original))) {
      info.line = found->line;
    }
    category = if_flagged(category, flags, FrameFlag::category);
    frames.push_back(add_frame(info, tables.process, category));
  };
  salvage_rows(
      JsonObject(tables.owner.required("frameTable")),
      {"func", "flags", "address", "lib", "inlineDepth", "line", "originalLocation", "category"},
      diagnostics_, add, [&] { frames.push_back(unknown_frame()); });
  return frames;
}

Stacks StackReader::read(const StackTables& tables) {
  const bool is_gecko = !tables.owner["funcTable"];
  const std::vector<FrameId> frames =
      is_gecko ? read_gecko_frames(tables, /*are_callers=*/false) : read_processed_frames(tables);
  const std::vector<FrameId> callers =
      is_gecko ? read_gecko_frames(tables, /*are_callers=*/true) : frames;
  // A prefix can only be a stack that is already there, which rules out cycles.
  Stacks stacks;
  Stacks prefixes;
  const auto add = [&](JsonValue frame, JsonValue prefix, JsonValue prefix_offset) {
    const size_t back = prefix_offset.optional_index(stacks.size() + 1, "prefix at").value_or(0);
    const StackId parent = back > 0 ? prefixes[stacks.size() - back] : stack_at(prefixes, prefix);
    const size_t at = frame.index(frames.size(), "frame");
    stacks.push_back(profile_.stack(parent, frames[at]));
    prefixes.push_back(profile_.stack(parent, callers[at]));
  };
  const auto add_unknown = [&] {
    prefixes.push_back(stacks.emplace_back(profile_.stack(kEmptyStack, unknown_frame())));
  };
  salvage_rows(JsonObject(tables.owner.required("stackTable")), {"frame", "prefix", "prefixOffset"},
               diagnostics_, add, add_unknown);
  return stacks;
}

}  // namespace flamekit::firefox
