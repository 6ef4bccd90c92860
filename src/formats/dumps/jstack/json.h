// `jcmd Thread.dump_to_file -format=json`: threads in containers, with their frames leaf first.
#pragma once

#include "formats/dumps/jstack/reader.h"

namespace flamekit::jstack {

bool is_json_dump(std::string_view head);

// Reads one dump, or many that were joined.
void read_json_dumps(ReadContext& context, bool (*accepts)(const Call& call));

}  // namespace flamekit::jstack
