// Finds the program that wrote a gmon.out, which has neither its path nor its build id.
#pragma once

#include "formats/native/gprof/gmon_file.h"
#include "symbols/binary.h"

namespace flamekit::gprof {

struct Program {
  std::string path;
  std::shared_ptr<Binary> binary;  // null if there is none; a warning then says what to do
};

// The one that the user named. Or else, in the folder of `--symfs` or beside the file, the only one
// whose code ends where the histogram does.
Program find_program(ReadContext& context, const GmonFile& file);

}  // namespace flamekit::gprof
