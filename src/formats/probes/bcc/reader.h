// The stacks that bcc's profile, offcputime and offwaketime print without -f.
#pragma once

#include "formats/reader.h"

namespace flamekit::bcc {

extern const Reader kReader;

}  // namespace flamekit::bcc
