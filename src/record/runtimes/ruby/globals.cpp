#include "record/runtimes/ruby/globals.h"

namespace flamekit::runtimes::ruby {
namespace {

// All of Ruby's variables take about 200 KB.
constexpr uint64_t kReach = 256 << 10;

// Looks at the nearest words first, and at no others than are readable all the way from `start`.
template <class Test>
std::optional<uint64_t> find_word_near(ProcessMemory& memory, uint64_t start, Test passes) {
  for (const uint64_t step : {kWord, 0 - kWord}) {
    for (uint64_t count = 0, at = start; count < kReach / kWord; ++count, at += step) {
      const std::optional<uint64_t> value = memory.read(at);
      if (!value) break;
      if (*value != 0 && passes(at, *value)) return at;
    }
  }
  return std::nullopt;
}

}  // namespace

bool is_vm(ProcessMemory& memory, uint64_t address) {
  const uint64_t thread = word_at(memory, address + kVmMainThread);
  return thread != 0 && word_at(memory, thread + kThreadVm) == address &&
         word_at(memory, thread + kThreadRactor) == word_at(memory, address + kVmMainRactor);
}

std::optional<Globals> find_globals(const Layout& layout, ProcessMemory& memory, uint64_t code,
                                    uint64_t exported) {
  // Each pointer that is followed costs a system call, and most words are none to the heap.
  const auto may_be_allocated = [&](uint64_t value) {
    return value % kWord == 0 && value > (1 << 22) && value >> 48 == 0 &&
           (value < code || value > exported);
  };
  // The table starts with the number of its IDs.
  const auto symbols = find_word_near(memory, exported, [&](uint64_t at, uint64_t count) {
    const Vm vm{.layout = &layout, .symbols = at};
    return count <= UINT32_MAX && may_be_allocated(word_at(memory, at + kWord)) &&
           may_be_allocated(word_at(memory, at + kSymbolsById)) &&
           Objects(vm, memory).name_of_id('+') == "+";
  });
  if (!symbols) return std::nullopt;
  const auto vm_pointer = find_word_near(memory, exported, [&](uint64_t /*at*/, uint64_t value) {
    return may_be_allocated(value) && is_vm(memory, value);
  });
  if (!vm_pointer) return std::nullopt;
  return Globals{*vm_pointer - exported, *symbols - exported};
}

}  // namespace flamekit::runtimes::ruby
