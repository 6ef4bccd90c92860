// `bpftrace -f json`: one message on each line, and a whole map in each message.
#pragma once

#include "formats/shared/stacks/counted_stacks.h"

namespace flamekit::bpftrace {

inline bool is_json_message(std::string_view line) { return line.starts_with(R"({"type":)"); }

void read_json_message(CountedScan& scan, std::string_view line);

}  // namespace flamekit::bpftrace
