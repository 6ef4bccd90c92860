#include "sampling/symbolizer/disassembler.h"

#include <fmt/format.h>

#include <deque>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "sampling/symbolizer/bare_addresses.h"
#include "symbols/binary_shelf.h"
#include "symbols/objdump.h"

namespace flamekit::sampling {
namespace {

// A symbol without a size may stretch over all the code after it.
constexpr uint64_t kMostRoutineBytes = uint64_t{1} << 20;

std::string why_not_at_hand(const FrameInfo& frame, Absence absence) {
  const std::string id =
      frame.build_id.empty() ? "" : fmt::format(" (build id {})", frame.build_id);
  switch (absence) {
    case Absence::changed:
      return fmt::format(
          "{} is not the build that ran{}; record again, or pass --symfs FOLDER with the old one",
          frame.module, id);
    case Absence::unverified:
      return fmt::format(
          "{} has no build id in the profile, so nothing shows that it is the build that ran; if "
          "it is, pass --symfs /",
          frame.module);
    case Absence::unsupported:
      return "flamekit reads binaries only on Linux; make a page with --embed-source there";
    case Absence::missing: break;
  }
  return fmt::format(
      "{} is not here{}; copy it into a folder and pass --symfs FOLDER, or pass --debuginfod",
      frame.module, id);
}

std::optional<std::string> why_in_no_binary(const FrameInfo& frame) {
  if (frame.kind == FrameKind::kernel)
    return "flamekit does not read the kernel's code; `perf annotate` does, as root";
  if (frame.kind == FrameKind::jit) return "code from a JIT is in no binary; try --source";
  if (frame.address == 0) {
    return "the profile has no addresses for it; those are in perf.data, pprof and flamekit's "
           "recordings of native code";
  }
  if (frame.mapping == Mapping()) {
    return "the profile does not say which build its addresses belong to; read perf.data itself, "
           "or use flamekit record";
  }
  return std::nullopt;
}

// heaptrack, Firefox and LTTng count from a binary's lowest address, and all others from the start
// of its file. Once a frame has its symbol, only that symbol shows which it was.
std::optional<uint64_t> address_in(Binary& binary, const FrameInfo& frame) {
  const auto [start, end, file_offset] = frame.mapping;
  const std::optional<uint64_t> in_file =
      binary.address_of(frame.address - start + file_offset, {file_offset, end - start});
  const uint64_t from_base = binary.base_address() + frame.address - start;
  if (file_offset != 0 || in_file == from_base) return in_file;
  const auto has_symbol = [&](uint64_t address) {
    return std::ranges::count(binary.frames_at(address, /*with_lines=*/false),
                              frame.symbol.empty() ? frame.name : frame.symbol,
                              &SourceFrame::symbol) > 0;
  };
  return has_symbol(from_base) && !(in_file && has_symbol(*in_file)) ? from_base : in_file;
}

class Disassembler final : public MachineCode {
 public:
  Disassembler(std::vector<std::string> inputs, SymbolOptions options)
      : inputs_(std::move(inputs)), options_(std::move(options)), shelf_(options_.shelf.lock()) {}

  std::variant<CodePlace, CodeAbsence> find(const FrameInfo& frame) override {
    if (auto cause = why_in_no_binary(frame)) return CodeAbsence{*std::move(cause)};
    const FoundBinary& found = binary_of(frame);
    if (!found.binary) return CodeAbsence{why_not_at_hand(frame, found.absence), true};
    Binary& binary = *found.binary;
    if (binary.intact() != Intact::everything)
      return CodeAbsence{why_not_at_hand(frame, Absence::changed), true};
    if (!binary.has_code()) return CodeAbsence{why_not_at_hand(frame, Absence::missing), true};

    const std::optional<uint64_t> address = address_in(binary, frame);
    const std::optional<SymbolRange> range = address ? binary.function_at(*address) : std::nullopt;
    if (!range || range->size > kMostRoutineBytes) {
      return CodeAbsence{fmt::format(
          "no symbol of {} says where the function ends; install its debug package, or build it "
          "without stripping",
          frame.module)};
    }
    const auto [id, is_new] =
        routine_ids_.try_emplace({&binary, range->address}, id_at<RoutineId>(routines_.size()));
    if (is_new) {
      routines_.push_back(
          {{std::string(frame.module), binary.callee_at(range->address)}, &binary, *range});
    }
    return CodePlace{id->second, *address};
  }

  void disassemble(std::span<const RoutineId> routines) override {
    std::map<Binary*, std::vector<Entry*>> by_binary;
    for (const RoutineId id : routines) {
      Entry& entry = routines_[index_of(id)];
      if (entry.routine.instructions.empty()) by_binary[entry.binary].push_back(&entry);
    }
    for (const auto& [binary, entries] : by_binary) {
      std::vector<SymbolRange> ranges;
      for (const Entry* entry : entries) ranges.push_back(entry->range);
      const std::vector<SpelledInstruction> spelled = run_objdump(*binary, ranges, options_);
      for (Entry* entry : entries) fill(*entry, spelled);
    }
  }

  const Routine& operator[](RoutineId routine) const override {
    return routines_[index_of(routine)].routine;
  }

 private:
  struct Entry {
    bool holds(uint64_t address) const { return address - range.address < range.size; }

    Routine routine;
    Binary* binary;
    SymbolRange range;
  };

  const FoundBinary& binary_of(const FrameInfo& frame) {
    const auto [entry, is_new] =
        binaries_.try_emplace({std::string(frame.module), std::string(frame.build_id)});
    if (is_new && shelf_) entry->second.binary = shelf_->find(frame.module, frame.build_id);
    if (is_new && !entry->second.binary) {
      FrameInfo in_file = frame;
      in_file.bare = BareAddress::in_file;
      entry->second = find_binary(binary_name_of(in_file, date_of_oldest(inputs_)), options_);
    }
    return entry->second;
  }

  static void fill(Entry& entry, const std::vector<SpelledInstruction>& all) {
    std::vector<Instruction> instructions;
    auto next =
        std::ranges::lower_bound(all, entry.range.address, {}, &SpelledInstruction::address);
    for (; next != all.end() && entry.holds(next->address); ++next)
      instructions.push_back(instruction_of(entry, *next));
    if (entry.binary->intact() != Intact::everything)
      throw Error(why_not_at_hand({.module = entry.routine.module}, Absence::changed));
    if (instructions.empty()) throw Error("objdump passed over a function; pass another --objdump");
    entry.routine.instructions = std::move(instructions);
  }

  static Instruction instruction_of(const Entry& entry, const SpelledInstruction& spelled) {
    Instruction instruction{spelled.address, spelled.text};
    for (const SourceFrame& frame : entry.binary->frames_at(spelled.address, /*with_lines=*/true))
      instruction.places.push_back({frame.symbol, frame.file, frame.line});
    if (const std::optional<uint64_t> target = spelled.branch) {
      const bool recurs =
          *target == entry.range.address && starts_with_any(spelled.text, {"call", "bl "});
      if (entry.holds(*target) && !recurs) {
        instruction.jump = target;
      } else {
        instruction.callee = entry.binary->callee_at(*target);
      }
      if (instruction.callee.empty()) instruction.text += fmt::format("{:x}", *target);
    } else if (spelled.reference) {
      instruction.callee = entry.binary->callee_at(*spelled.reference);
      instruction.text +=
          instruction.callee.empty() ? fmt::format("  # {:x}", *spelled.reference) : "  # ";
    }
    return instruction;
  }

  std::vector<std::string> inputs_;
  SymbolOptions options_;
  std::shared_ptr<BinaryShelf> shelf_;
  std::map<std::pair<std::string, std::string>, FoundBinary> binaries_;  // by path and build id
  std::map<std::pair<Binary*, uint64_t>, RoutineId> routine_ids_;
  std::deque<Entry> routines_;
};

}  // namespace

std::unique_ptr<MachineCode> make_disassembler(std::vector<std::string> inputs,
                                               SymbolOptions options) {
  return std::make_unique<Disassembler>(std::move(inputs), std::move(options));
}

std::shared_ptr<BinaryShelf> make_binary_shelf() { return std::make_shared<BinaryShelf>(); }

}  // namespace flamekit::sampling
