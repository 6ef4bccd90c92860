// Which binary a mapping is of. Its path does not say: by now another file may be there, or the
// same file with other content.
#pragma once

#include "sampling/machine.h"
#include "sampling/map_record.h"
#include "symbols/binary.h"

namespace flamekit::sampling {

struct MappedBinary {
  BinaryName name;
  std::string key;  // the same only for mappings of the same content

  // When its file was written, if the clocks cannot tell whether that was before the mapping.
  std::optional<Date> doubt;
};

MappedBinary identify_binary(const MapRecord& record, const ProcessHome& home,
                             const Machine& machine);

}  // namespace flamekit::sampling
