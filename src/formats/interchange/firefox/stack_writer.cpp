#include "formats/interchange/firefox/stack_writer.h"

#include <algorithm>

#include "base/text.h"

namespace flamekit::firefox {
namespace {

enum class SourceId : uint32_t {};

// Breakpad's ids are in capitals, with an age after 32 digits.
bool is_breakpad_id(std::string_view id) {
  return id.size() > 32 && id.size() < 40 && std::ranges::none_of(id, is_lower);
}

// An ELF build id is read as a little-endian GUID. Mach-O's UUID, in capitals, stays in order.
std::string breakpad_id_of(std::string_view build_id) {
  if (build_id.empty() || is_breakpad_id(build_id)) return std::string(build_id);
  std::string id(build_id);
  id.resize(32, '0');
  if (std::ranges::any_of(build_id, is_lower)) {
    const std::string bytes = id;
    id.clear();
    for (const size_t byte : {3U, 2U, 1U, 0U, 5U, 4U, 7U, 6U}) id += bytes.substr(2 * byte, 2);
    id += bytes.substr(16);
  }
  for (char& digit : id) digit = is_lower(digit) ? static_cast<char>(digit - 'a' + 'A') : digit;
  return id + "0";
}

// The viewer keeps 31 bits of an address, relative to its library. -1 is none.
int64_t relative_address(const Profile& profile, const Frame& frame, Details& lost) {
  if (frame.address == 0) return -1;
  const Mapping& mapping = profile.modules[profile.functions[frame.function].module].mapping;
  const uint64_t address = frame.address - mapping.start + mapping.file_offset;
  if (address <= INT32_MAX) return static_cast<int64_t>(address);
  lost.add(Detail::addresses);
  return -1;
}

void write_stack_table(const StackTable& stacks, ColumnWriter& json) {
  const auto at = [](size_t row) { return id_at<StackId>(row + 1); };
  json.begin_table("stackTable", stacks.size() - 1);
  json.column("frame", [&](size_t row) { json.integer(index_of(stacks.frame(at(row)))); });
  json.column("prefix", [&](size_t row) { write_stack_index(stacks.parent(at(row)), json); });
  json.end_object();
}

void write_frame_table(const Profile& profile, Details& lost, ColumnWriter& json) {
  const auto at = [&](size_t row) { return profile.frames[id_at<FrameId>(row)]; };
  json.begin_table("frameTable", profile.frames.size());
  json.column("func", [&](size_t row) { json.integer(index_of(at(row).function)); });
  json.column("address",
              [&](size_t row) { json.integer(relative_address(profile, at(row), lost)); });
  json.column("inlineDepth", [&](size_t row) { json.integer(at(row).inlined ? 1 : 0); });
  json.column("category", [&](size_t row) { json.integer(static_cast<int>(at(row).kind)); });
  json.column("line", [&](size_t row) { json.null_if_zero(at(row).line); });
  json.constant_column("subcategory", "0");
  for (const char* name : {"nativeSymbol", "innerWindowID", "column"}) {
    json.constant_column(name, "null");
  }
  json.end_object();
}

void write_functions_and_sources(const Profile& profile, ColumnWriter& json) {
  const auto at = [&](size_t row) { return profile.functions[id_at<FunctionId>(row)]; };
  Dictionary<SourceId, StringId> sources;
  json.begin_table("funcTable", profile.functions.size());
  json.column("name", [&](size_t row) { json.integer(index_of(at(row).name)); });
  json.column("resource", [&](size_t row) { json.integer(int64_t{index_of(at(row).module)} - 1); });
  json.column("source", [&](size_t row) {
    at(row).file == StringId{} ? json.null() : json.integer(index_of(sources.intern(at(row).file)));
  });
  json.column("lineNumber", [&](size_t row) { json.null_if_zero(at(row).first_line); });
  json.constant_column("columnNumber", "null");
  for (const char* name : {"isJS", "relevantForJS"}) json.constant_column(name, "false");
  json.end_object();

  json.begin_table("sources", sources.size());
  json.column("filename",
              [&](size_t row) { json.integer(index_of(sources[id_at<SourceId>(row)])); });
  for (const char* name : {"id", "sourceMapURL"}) json.constant_column(name, "null");
  for (const char* name : {"startLine", "startColumn"}) json.constant_column(name, "1");
  json.end_object();
}

std::string_view path_of_library(const Profile& profile, size_t row) {
  return profile.strings[profile.modules[id_at<ModuleId>(row + 1)].path];
}

// The libraries' short names follow the profile's own strings.
void write_resources_and_strings(const Profile& profile, ColumnWriter& json, Output& output) {
  const size_t libraries = profile.modules.size() - 1;
  const auto write_index = [&](size_t index) { json.integer(static_cast<int64_t>(index)); };
  json.begin_table("resourceTable", libraries);
  json.column("name", [&](size_t row) { write_index(profile.strings.size() + row); });
  json.column("lib", write_index);
  json.column("type", [&](size_t) { json.integer(kLibraryResource); });
  json.constant_column("host", "null");
  json.end_object();

  json.key("stringArray").begin_array();
  for (size_t i = 0; i < profile.strings.size(); ++i) {
    drain(json.string(profile.strings[id_at<StringId>(i)]), output);
  }
  for (size_t row = 0; row < libraries; ++row) {
    json.string(base_name(path_of_library(profile, row)));
  }
  json.end_array();
}

}  // namespace

void write_stack_index(StackId stack, ColumnWriter& json) {
  stack == kEmptyStack ? json.null() : json.integer(index_of(stack) - 1);
}

void write_libraries(const Profile& profile, ColumnWriter& json) {
  json.key("libs").begin_array();
  for (const ModuleId id : ids_of(profile.modules)) {
    if (id == ModuleId{}) continue;
    const std::string_view path = profile.strings[profile.modules[id].path];
    const std::string_view build_id = profile.strings[profile.modules[id].build_id];
    json.begin_object().key("arch").string("");
    json.key("name").string(base_name(path)).key("debugName").string(base_name(path));
    json.key("path").string(path).key("debugPath").string(path);
    json.key("breakpadId").string(breakpad_id_of(build_id)).key("codeId");
    build_id.empty() || is_breakpad_id(build_id) ? json.null() : json.string(build_id);
    json.end_object();
  }
  json.end_array();
}

void write_shared(WriteContext& context, ColumnWriter& json) {
  const Profile& profile = context.profile;
  json.key("shared").begin_object();
  write_stack_table(profile.stacks, json);
  write_frame_table(profile, context.lost, json);
  write_functions_and_sources(profile, json);
  write_resources_and_strings(profile, json, context.output);
  json.begin_table("nativeSymbols", 0);
  for (const char* name : {"libIndex", "address", "name", "functionSize"}) {
    json.constant_column(name, "null");
  }
  json.end_object().end_object();
}

}  // namespace flamekit::firefox
