// mallocstacks and memleak, which print the bytes above each stack, and no thread.
#pragma once

#include "formats/reader.h"

namespace flamekit::bcc {

bool has_allocations(std::string_view head);
void read_allocations(ReadContext& context);

}  // namespace flamekit::bcc
