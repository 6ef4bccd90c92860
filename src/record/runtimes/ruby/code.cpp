#include "record/runtimes/ruby/code.h"

#include <bit>

namespace flamekit::runtimes::ruby {
namespace {

// The start of an rb_iseq_constant_body.
struct Body {
  uint32_t type;
  uint32_t instruction_words;
  uint64_t instructions;
  uint64_t parameters[6];
  uint64_t path;
  uint64_t base_label;
  uint64_t label;
  uint64_t first_line;
};

struct LineTable {
  uint64_t entries;
  uint64_t positions;
  uint32_t count;
  uint64_t ranks;
};

struct MethodEntry {
  uint64_t flags;
  uint64_t defined_class;
  uint64_t definition;
  uint64_t called_id;
  uint64_t owner;
};

struct MethodDefinition {
  enum class Kind : uint8_t { instructions = 0, c_function = 1, block = 4 };
  Kind kind() const { return static_cast<Kind>(flags & 0xf); }

  uint64_t flags;
  uint64_t body[3];
  uint64_t original_id;
};

uint32_t line_number(uint64_t bits) {
  return static_cast<uint32_t>(std::max(static_cast<int32_t>(bits), 0));  // `eval` takes any
}

bool read_sequence(const Vm& vm, ProcessMemory& memory, uint64_t sequence, Code& code) {
  const Objects objects(vm, memory);
  if (!objects.is(sequence, Memo::instructions)) return false;
  const uint64_t address = word_at(memory, sequence + 2 * kWord);
  const auto body = memory.read<Body>(address);
  const auto lines = memory.read<LineTable>(address + vm.layout->body_lines);
  if (!body || !lines) return false;
  code = {.label = objects.text(body->label),
          .base_label = body->base_label != body->label ? body->base_label : 0,
          .path = body->path,
          .first_line = line_number(body->first_line >> (vm.layout->has_boxed_first_line ? 1 : 0)),
          .instructions = body->instructions,
          .instruction_words = body->instruction_words,
          .lines = lines->entries,
          .line_count = lines->count,
          .line_ranks = lines->ranks};
  return true;
}

bool read_method(const Vm& vm, ProcessMemory& memory, uint64_t method, Code& code) {
  const Objects objects(vm, memory);
  if (!objects.is(method, Memo::method_entry)) return false;
  const auto entry = memory.read<MethodEntry>(method);
  if (!entry) return false;
  code.owner = entry->owner;
  const auto definition = memory.read<MethodDefinition>(entry->definition);
  if (!definition) return false;
  const bool is_c = code.instructions == 0;
  if (is_c) code.c_function = definition->body[0];
  // The block of a `define_method` is better known by the name that it was given.
  if (is_c || definition->kind() == MethodDefinition::Kind::block) {
    code.label = objects.name_of_id(definition->original_id);
    code.base_label = 0;
  }
  return true;
}

// How many of the line table's entries start at or before a position. Ruby has a bit for each
// position, and counts of the bits so far. See `succ_index_table` in its iseq.c.
uint64_t rank_of(ProcessMemory& memory, uint64_t table, uint64_t position) {
  constexpr uint64_t kCounted = 54;  // the first positions have 7 bits of count each, 9 to a word
  constexpr uint64_t kBlockBits = 512;
  struct Block {
    uint32_t before;
    uint64_t before_word;  // 9 bits for each word but the first
    uint64_t bits[kBlockBits / 64];
  };
  if (position < kCounted) {
    return word_at(memory, table + position / 9 * kWord) >> (position % 9 * 7) & 0x7f;
  }
  position -= kCounted;
  const auto block =
      memory.read<Block>(table + kCounted / 9 * kWord + position / kBlockBits * sizeof(Block));
  if (!block) return 0;
  const uint64_t word = position % kBlockBits / 64;
  const uint64_t before_word = word == 0 ? 0 : block->before_word >> ((word - 1) * 9) & 0x1ff;
  const int in_word = std::popcount(block->bits[word] << (63 - position % 64));
  return block->before + before_word + static_cast<uint64_t>(in_word);
}

}  // namespace

std::optional<Code> Code::read(const Vm& vm, ProcessMemory& memory, uint64_t sequence,
                               uint64_t method) {
  Code code;
  if (sequence != 0 && !read_sequence(vm, memory, sequence, code)) return std::nullopt;
  if (method != 0 && !read_method(vm, memory, method, code)) return std::nullopt;
  if (code.label.empty()) return std::nullopt;
  return code;
}

std::string Code::full_name(const Objects& objects) const {
  const std::string base = base_label != 0 ? objects.text(base_label) : label;
  if (base.empty() || !label.ends_with(base)) return label;
  return label.substr(0, label.size() - base.size()) + objects.method_prefix(owner) + base;
}

// A path as it was given, or an array of that and the real path, of which `eval` has none.
std::string Code::file(const Objects& objects) const {
  for (const uint64_t string : {path, objects.element(path, 1), objects.element(path, 0)}) {
    if (std::string text = objects.text(string); !text.empty()) return text;
  }
  return {};
}

uint32_t Code::line_at(ProcessMemory& memory, uint64_t program_counter) const {
  constexpr uint64_t kEntryBytes = 12;
  const uint64_t next = (program_counter - instructions) / kWord;
  if (next > instruction_words || line_count == 0) return 0;
  // The counter has already moved past the instruction that runs.
  const uint64_t rank = line_count == 1 ? 1 : rank_of(memory, line_ranks, next == 0 ? 0 : next - 1);
  if (rank == 0 || rank > line_count) return 0;
  return line_number(memory.read<uint32_t>(lines + (rank - 1) * kEntryBytes).value_or(0));
}

}  // namespace flamekit::runtimes::ruby
