#include "formats/traces/ctf/trace_reader.h"

#include "base/error.h"

namespace flamekit::ctf {
namespace {

[[noreturn]] void report_no_decoder() {
  throw Error(
      "this flamekit was built without libbabeltrace2, which reading CTF needs; install it with "
      "its headers (apt-get install libbabeltrace2-dev, or from babeltrace.org), and run ./dev "
      "install again");
}

}  // namespace

bool read_traces(ReadContext& /*context*/, std::span<const Path> /*traces*/) {
  report_no_decoder();
}

Health check_health(const Path& /*trace*/) { report_no_decoder(); }

bool can_read_version_2() { report_no_decoder(); }

}  // namespace flamekit::ctf
