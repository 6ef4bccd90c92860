#include "record/runtimes/jvm/methods.h"

#include <algorithm>

#include "base/text.h"
#include "formats/runtimes/jfr/encoding.h"
#include "record/runtimes/jvm/packed_numbers.h"

namespace flamekit::runtimes::jvm {
namespace {

constexpr uint64_t kHasLineTable = 1;

}  // namespace

uint64_t Methods::symbol_in_pool(ProcessMemory& memory, uint64_t pool, uint64_t index) const {
  return index == 0 ? 0 : memory.word(pool + layout_.methods.pool_header_bytes + 8 * index);
}

std::string Methods::text_of_symbol(ProcessMemory& memory, uint64_t symbol) const {
  const auto length = static_cast<uint16_t>(layout_.methods.symbol_length.of(memory, symbol));
  return jfr::from_modified_utf8(
      memory.bytes(symbol + layout_.methods.symbol_body.offset, length).value_or(""));
}

Method::Identity Methods::identify(ProcessMemory& memory, uint64_t constant_part) const {
  const Layout::Methods& fields = layout_.methods;
  const uint64_t pool = fields.pool.of(memory, constant_part);
  return {constant_part + fields.header_bytes, fields.code_size.of(memory, constant_part),
          fields.class_name.of(memory, fields.pool_holder.of(memory, pool)),
          symbol_in_pool(memory, pool, fields.name_index.of(memory, constant_part)),
          symbol_in_pool(memory, pool, fields.signature_index.of(memory, constant_part))};
}

// Each entry is a step in bytecodes and one in lines: five bits and three, or else two numbers.
void Methods::read_lines(ProcessMemory& memory, Method& method) const {
  constexpr uint8_t kLongForm = 0xff;
  PackedNumbers table(memory, method.identity.bytecodes + method.identity.bytecode_count,
                      layout_.release);
  Method::Line line{0, 0};
  for (uint8_t step = 0; method.lines.size() <= UINT16_MAX && (step = table.byte()) != 0;) {
    line.first_bytecode += step == kLongForm ? table.signed_number() : step >> 3U;
    line.number += step == kLongForm ? table.signed_number() : step & 7U;
    method.lines.push_back(line);
  }
  if (method.lines.empty()) return;
  method.first_line = std::ranges::min(method.lines, {}, &Method::Line::number).number;
  std::ranges::stable_sort(method.lines, {}, &Method::Line::first_bytecode);
}

std::optional<Method> Methods::read(ProcessMemory& memory, uint64_t constant_part) const {
  const Layout::Methods& fields = layout_.methods;
  Method method{identify(memory, constant_part)};
  // A walk tries addresses that may be no method, and this is what tells.
  if (memory.read<char>(method.identity.signature + fields.symbol_body.offset) != '(') {
    return std::nullopt;
  }
  const std::string owner = text_of_symbol(memory, method.identity.class_name);
  const std::string name = text_of_symbol(memory, method.identity.name);
  if (owner.empty() || name.empty()) return std::nullopt;
  method.symbol =
      replace_all(owner, "/", ".") + "." + name + text_of_symbol(memory, method.identity.signature);

  const uint64_t pool = fields.pool.of(memory, constant_part);
  const uint64_t file_index =
      fields.file_index_in_pool.exists()
          ? fields.file_index_in_pool.of(memory, pool)
          : fields.file_index_in_class.of(memory, fields.pool_holder.of(memory, pool));
  if (file_index != 0) {
    const size_t slash = owner.rfind('/');
    const std::string package = slash == kNotFound ? "" : owner.substr(0, slash + 1);
    method.file = package + text_of_symbol(memory, symbol_in_pool(memory, pool, file_index));
  }

  if ((fields.flags.of(memory, constant_part) & kHasLineTable) != 0) read_lines(memory, method);
  if (method.lines.empty() || method.lines.front().first_bytecode != 0) {
    method.lines.insert(method.lines.begin(), {0, 0});
  }
  return method;
}

Method* Methods::at(const Glance& glance, uint64_t address) {
  auto known = known_.find(address);
  if (known != known_.end() && known->second.epoch == glance.epoch) return &known.value();

  const uint64_t constant_part = layout_.methods.constant_part.of(glance.memory, address);
  if (constant_part == 0) return nullptr;
  if (known == known_.end() || known->second.identity != identify(glance.memory, constant_part)) {
    std::optional<Method> method = read(glance.memory, constant_part);
    if (!method) return nullptr;
    meter_.clear_if_full(known_);
    meter_.add_entry(sizeof(Method) + method->symbol.size() + method->file.size() +
                     method->lines.size() * sizeof(Method::Line));
    known = known_.insert_or_assign(address, *std::move(method)).first;
  }
  known.value().epoch = glance.epoch;
  return &known.value();
}

FrameId Methods::locate(Method& method, uint64_t bytecode_index) {
  // A method that is being entered is at no bytecode yet.
  if (bytecode_index >= method.identity.bytecode_count) bytecode_index = 0;
  Method::Line& line = *std::prev(
      std::ranges::upper_bound(method.lines, bytecode_index, {}, &Method::Line::first_bytecode));
  if (line.location == kNo<FrameId>) line.location = locate_line(method, line.number);
  return line.location;
}

FrameId Methods::locate_line(const Method& method, uint32_t line) {
  return session_.locate_named("", {method.symbol, method.file, method.first_line, line},
                               FrameKind::jit, SymbolKind::jvm);
}

FrameId Methods::locate_label(std::string_view label) {
  return session_.locate_named("", {label}, FrameKind::jit, SymbolKind::jvm);
}

}  // namespace flamekit::runtimes::jvm
