// Gives any bytes to the unwinder, and to the readers of the files that a profile points to.
#include "base/bytes.h"
#include "support.h"
#include "symbols/binary.h"
#include "symbols/build_id.h"
#include "symbols/dotnet_frames.h"
#include "symbols/jit_dump.h"
#include "symbols/kernel_symbols.h"
#include "symbols/perf_map.h"
#include "symbols/unwinder.h"
#include "targets.h"

namespace flamekit::test {
namespace {

// Mostly small, so that addresses fall inside the stack; now and then any 64 bits.
uint64_t take_amount(ByteReader& bytes) {
  const auto small = bytes.read<uint8_t>();
  return small == UINT8_MAX ? bytes.read<uint64_t>() : (small - uint64_t{32}) * 4;
}

Formula take_formula(ByteReader& bytes) {
  const auto first = bytes.read<uint8_t>();
  return {static_cast<RegisterNumber>((first >> 1) % (kFrameAddress + 1)),
          static_cast<int64_t>(take_amount(bytes)),
          static_cast<uint8_t>((first & 1) * (1 + (first >> 6) % 3)),
          {static_cast<int32_t>(take_amount(bytes))}};
}

UnwindRule take_rule(ByteReader& bytes) {
  const auto flags = bytes.read<uint8_t>();
  UnwindRule rule{.frame_address = take_formula(bytes),
                  .is_signal_frame = (flags & 1) != 0,
                  .is_injected = (flags & 4) != 0,
                  .switches_stack = (flags & 8) != 0,
                  .otherwise = static_cast<Otherwise>((flags >> 4) % 3)};
  if ((flags & 2) != 0) rule.return_address = take_formula(bytes);
  for (int saved = flags >> 6; saved > 0; --saved) {
    rule.saved.push_back({take_formula(bytes).base, take_formula(bytes)});
  }
  return rule;
}

void unwind_from(ByteReader bytes) {
  const auto flags = bytes.read<uint8_t>();
  const Architecture architecture = (flags & 1) != 0 ? Architecture::arm64 : Architecture::x86_64;
  const std::array rules{take_rule(bytes), take_rule(bytes), take_rule(bytes),
                         entry_rule(architecture), arm64_signal_rule()};
  const std::array chain{take_amount(bytes), take_amount(bytes), take_amount(bytes)};
  ThreadState state{.program_counter = take_amount(bytes),
                    .is_stack_cut = (flags & 2) != 0,
                    .frame_pointer_chain = chain};
  for (uint64_t& value : state.registers) value = take_amount(bytes);
  state.stack = bytes.rest();
  if ((flags & 4) != 0) {
    // The same bytes are also the memory at the lowest addresses.
    state.stack = state.stack.substr(0, size_t{flags} / 16 * 8);
    state.read_memory = [memory = bytes.rest()](uint64_t address) {
      return memory.substr(std::min<uint64_t>(address, memory.size()));
    };
  }
  Unwinder::GuessCheck is_false_caller;
  if ((flags & 8) != 0) {
    is_false_caller = [](uint64_t callee, uint64_t caller) { return (callee ^ caller) % 3 == 0; };
  }

  const auto code_at = [&](uint64_t address) {
    const size_t kind = address / 4 % (rules.size() + 2);
    return CodeAtAddress{kind <= rules.size(), kind < rules.size() ? &rules[kind] : nullptr};
  };
  std::vector<uint64_t> addresses;
  std::vector<FramePointers> pointers;
  const UnwindEnd end =
      Unwinder(architecture).unwind(state, code_at, addresses, &pointers, is_false_caller);
  require(!addresses.empty(), "a stack has its leaf");
  require((pointers.size() == addresses.size()) == (end != UnwindEnd::chained),
          "only the chain's frames lack their pointers");
}

// Rules differ from one byte of code to the next, so each of the first few hundred is asked for.
constexpr uint64_t kMostProbedBytes = 256;

void probe_code(const JitDump& dump) {
  for (uint64_t place = 0; place < kMostProbedBytes; ++place) {
    const std::optional<JitCode> code = dump.code_at(place);
    if (!code) continue;
    require(code->offset < code->bytes.size(), "a place lies in its code");
    dotnet_unwind_rule(dump, place);
  }
}

void probe_code(Binary& binary) {
  uint64_t probed = 0;
  for (const uint64_t start : binary.function_starts()) {
    const uint64_t size = binary.function_at(start).value_or(SymbolRange{}).size;
    for (uint64_t offset = 0; offset < size; ++offset) {
      if (++probed > kMostProbedBytes) return;
      binary.unwind_rule(start + offset);
      binary.refutes_guess(start + offset);
    }
  }
}

}  // namespace

void fuzz_unwinder(std::string_view bytes, Outputs /*outputs*/) {
  try {
    unwind_from(ByteReader(bytes));
  } catch (const Damage& damage) {
    require(damage.is_cut_off(), "only the description may run out", damage.what());
  }
}

void fuzz_symbol_files(std::string_view bytes, Outputs /*outputs*/) {
  const TemporaryFolder folder;
  const std::string path = folder / "symbols";
  write_file(path, bytes);
  const PerfMap map{std::string(bytes)};
  const KernelSymbols kernel({.anchor = "_text", .anchor_address = 0x1000}, {.kallsyms = path});
  for (const uint64_t address : {uint64_t{0}, uint64_t{0x1010}, UINT64_MAX}) {
    map.name_at(address);
    kernel.name_at(address, "");
    kernel.name_at(address, "[ext4]");
  }
  JitDump dump(File::open_for_reading(path));
  dump.catch_up();
  dump.replay(UINT64_MAX, [&](const JitLoad& load) { dump.frames_at(load.place + load.size / 2); });
  dump.last_frames_at(0x1010);
  probe_code(dump);
  build_id_in_notes(bytes);
}

void fuzz_binary(std::string_view bytes, Outputs /*outputs*/) {
  const TemporaryFolder folder;
  write_file(folder / "program", bytes);
  const FoundBinary found = find_binary({.path = "/program"}, {.symfs = folder / ""});
  if (found.binary == nullptr) return;
  // Where a linker puts the code of a small program.
  for (uint64_t offset = 0x200; offset < 0x500; offset += 0x18) {
    const uint64_t address = found.binary->address_of(offset, {0, 0x1000}).value_or(offset);
    found.binary->frames_at(address, /*with_lines=*/true);
    found.binary->unwind_rule(address);
  }
  probe_code(*found.binary);
}

}  // namespace flamekit::test
