#include "linux/jit_target.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/bytes.h"
#include "record/runtimes/dotnet/stubs.h"
#include "record/runtimes/mono_process.h"

namespace flamekit::test {
namespace {

// It is known by the start of its path, which its descriptor keeps.
File nameless_perf_map() {
  std::string path = "/tmp/perf-flamekit-XXXXXX";
  File map(mkostemp(path.data(), O_CLOEXEC), path);
  require(map.descriptor() >= 0, "a file can be made", path);
  unlink(path.c_str());
  return map;
}

uint64_t address_of(const std::vector<uint64_t>& words) {
  return reinterpret_cast<uintptr_t>(words.data());
}

std::vector<uint64_t> linked_words(ByteReader bytes, const File& map) {
  std::vector<uint64_t> words(bytes.size() / 8);
  for (uint64_t& word : words) {
    word = bytes.read<uint64_t>();
    if (word >> 56 == 1) word = address_of(words) + word % (1 << 16);
    if (word >> 56 == 2) word = static_cast<uint64_t>(map.descriptor());
  }
  return words;
}

}  // namespace

void fuzz_jit_memory(std::string_view bytes, Outputs /*outputs*/) {
  const File map = nameless_perf_map();
  const std::vector<uint64_t> words = linked_words(ByteReader(bytes), map);
  const uint64_t start = address_of(words);

  runtimes::MonoProcess mono(getpid(), Architecture::x86_64);
  mono.set_stream_list(start);
  require(mono.read_map_buffer(), "our own memory can be read");

  runtimes::dotnet::UnlistedStubs stubs(getpid(), Architecture::x86_64);
  stubs.note_mapping({.path = "/tmp/jit-1.dump"});
  stubs.note_mapping({.size = UINT64_MAX, .path = "/memfd:doublemapper"});

  // The last bytes are the code, and the first word is also an address of any kind.
  constexpr uint64_t kCodeBytes = 24;
  const uint64_t size = 8 * words.size();
  std::vector<uint64_t> addresses{words.empty() ? 0 : words.front() % UINT64_MAX};
  for (uint64_t back = std::min(size, kCodeBytes); back > 0; --back) {
    addresses.push_back(start + size - back);
  }
  for (const uint64_t address : addresses) {
    mono.unwind_rule(address);
    require(stubs.unwind_rule(address).has_value(), "every stub has a rule");
  }
}

}  // namespace flamekit::test
