#include "formats/traces/ctf/trace_reader.h"

#include "base/error.h"

namespace flamekit::ctf {

bool read_traces(ReadContext& /*context*/, std::span<const Path> /*traces*/) {
  throw Error(
      "this flamekit was built without libbabeltrace2, which reading CTF needs; install that with "
      "its headers, and build flamekit again");
}

bool can_decode(const Path& /*trace*/) { return false; }

}  // namespace flamekit::ctf
