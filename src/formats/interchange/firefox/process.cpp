#include "formats/interchange/firefox/process.h"

#include <algorithm>

#include "base/text.h"
#include "formats/interchange/firefox/layout.h"

namespace flamekit::firefox {
namespace {

Library read_library(const JsonObject& library) {
  library.check_whole();
  const auto either = [&](std::string_view key, std::string_view fallback) {
    const std::string text = library[key].text();
    return text.empty() ? library[fallback].text() : text;
  };
  const auto number = [&](std::string_view key) { return library[key].natural<uint64_t>(); };
  return {either("path", "name"),
          either("codeId", "breakpadId"),
          {number("start"), number("end"), number("offset")}};
}

std::set<std::pair<std::string, std::string>> find_indexed_fields(JsonValue schemas) {
  std::set<std::pair<std::string, std::string>> fields;
  schemas.for_each([&](JsonValue value) {
    const JsonObject schema(value);
    const std::string type = schema["name"].text();
    (schema["fields"] ? schema["fields"] : schema["data"]).for_each([&](JsonValue entry) {
      const JsonObject field(entry);
      const std::string format = field["format"].is(JsonType::string) ? field["format"].text() : "";
      if (format == "unique-string" || format.ends_with("flow-id")) {
        fields.emplace(type, field["key"].text());
      }
    });
  });
  return fields;
}

Weight milliseconds_or_zero(JsonValue value) {
  return value ? value.decimal(kMillisecondShift).rounded() : Weight();
}

}  // namespace

Strings read_strings(JsonValue array) {
  Strings strings;
  array.for_each([&](JsonValue value) { strings.push_back(value.text()); });
  return strings;
}

const std::string& string_at(const Strings& strings, JsonValue index) {
  return strings[index.index(strings.size(), "string")];
}

std::vector<Library> read_libraries(JsonValue list) {
  // The oldest profiles hold the list as JSON inside a string.
  const std::string inner = list.is(JsonType::string) ? list.text() : "";
  JsonReader inner_json(inner, list.offset());
  std::vector<Library> libraries;
  (inner.empty() ? list : JsonValue(inner_json)).for_each([&](JsonValue library) {
    libraries.push_back(read_library(JsonObject(library)));
  });
  return libraries;
}

int64_t read_task_id(JsonValue id) {
  if (!id) return kUnknownTaskId;
  const std::string text = id.is(JsonType::string) ? id.text() : std::string(id.reader().number());
  std::string_view rest = text;
  return parse_integer<int64_t>(take_until(rest, '.')).value_or(kUnknownTaskId);
}

Process::Process(const JsonObject& profile, const Process* outermost)
    : meta(profile.required("meta")), libraries(read_libraries(profile["libs"])) {
  meta.check_whole();
  provenance = Provenance::read(meta);
  start = milliseconds_or_zero(meta["startTime"]);
  if (provenance) origin = provenance->origin;
  if (outermost != nullptr) origin = start - outermost->start;
  is_vernier = meta["product"].is(JsonType::string) && meta["product"].text() == "Ruby/Vernier";

  // Firefox leaves these out of a child whose profile is not written on its main thread.
  const auto inherited = [&](std::string_view key) {
    return meta[key] || outermost == nullptr ? meta[key] : outermost->meta[key];
  };
  // Vernier states 1 ms whatever its interval was.
  if (!is_vernier) interval = milliseconds_or_zero(inherited("interval"));
  const JsonObject units(inherited("sampleUnits"));
  is_timed = units["time"].text() != "bytes" && (!provenance || provenance->is_timed);
  cpu_unit = units["threadCPUDelta"].text();
  meta["categories"].for_each(
      [&](JsonValue entry) { categories.push_back(JsonObject(entry)["name"].text()); });
  indexed_fields = find_indexed_fields(meta["markerSchema"]);
  // A processed profile's have no addresses, and so keep the order that indexes refer to.
  std::ranges::stable_sort(libraries, {}, [](const Library& one) { return one.mapping.start; });
}

Nanoseconds Process::time(JsonValue milliseconds) const {
  return milliseconds.time(kMillisecondShift, origin);
}

std::string_view Process::category(JsonValue index) const {
  const auto position = index.natural<size_t>();
  if (!index || position >= categories.size() || categories[position] == kNoCategory) return "";
  return categories[position];
}

}  // namespace flamekit::firefox
