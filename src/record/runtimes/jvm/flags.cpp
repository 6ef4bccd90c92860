#include "record/runtimes/jvm/flags.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include "io/file.h"

namespace flamekit::runtimes::jvm {

std::optional<Switch> find_switch(const Layout& layout, ProcessMemory& memory,
                                  std::string_view name) {
  constexpr uint64_t kMostFlags = 8192;
  constexpr uint64_t kOriginBits = 0xf;
  const Layout::Flags& fields = layout.flags;
  const uint64_t table = fields.table.of(memory);
  const uint64_t count = std::min(fields.count.of(memory), kMostFlags);
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t row = table + i * fields.row_bytes;
    if (text_in(memory, fields.name.of(memory, row)) != name) continue;
    const uint64_t address = fields.address.of(memory, row);
    const std::optional<uint8_t> value = memory.read<uint8_t>(address);
    if (!value || *value > 1) break;
    return Switch{address, *value == 1, (fields.attributes.of(memory, row) & kOriginBits) == 0};
  }
  return std::nullopt;
}

bool turn_on(pid_t pid, const Switch& flag) {
  const std::string path = fmt::format("/proc/{}/mem", pid);
  const int descriptor = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (descriptor < 0) return false;
  const File memory(descriptor, path);
  const char on = 1;
  return pwrite(memory.descriptor(), &on, 1, static_cast<off_t>(flag.address)) == 1;
}

}  // namespace flamekit::runtimes::jvm
