// What the threads of a Gecko process, or of a whole processed profile, have in common.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "formats/shared/json/json_provenance.h"

namespace flamekit::firefox {

using Strings = std::vector<std::string>;

Strings read_strings(JsonValue array);
const std::string& string_at(const Strings& strings, JsonValue index);

struct Library {
  std::string path;
  std::string build_id;
  Mapping mapping;
};

std::vector<Library> read_libraries(JsonValue list);

// Ids are numbers, or strings such as `4108.1` for a later thread under the same id.
int64_t read_task_id(JsonValue id);

struct Process {
  // A child takes its time 0 from the outermost process, and whatever its own `meta` leaves out.
  Process(const JsonObject& profile, const Process* outermost);

  Nanoseconds time(JsonValue milliseconds) const;

  // Empty for none, and for an index past the list: old profiles have flags there.
  std::string_view category(JsonValue index) const;

  JsonObject meta;
  std::optional<Provenance> provenance;
  Weight start;   // since the epoch
  Weight origin;  // the time that its own 0 stands for
  bool is_timed = true;
  bool is_vernier = false;
  Weight interval;
  std::string cpu_unit;
  Strings categories;
  std::vector<Library> libraries;  // in Gecko, by address

  // The marker type and key of each field whose value is the index of a string.
  std::set<std::pair<std::string, std::string>> indexed_fields;
};

}  // namespace flamekit::firefox
