#include "record/runtimes/jvm/code_cache.h"

#include <fmt/format.h>

#include "base/text.h"
#include "record/runtimes/jvm/packed_numbers.h"

namespace flamekit::runtimes::jvm {
namespace {

constexpr size_t kMostInlinedCalls = 512;

Site::Kind kind_of_blob(std::string_view name) {
  if (name == "nmethod" || name == "native nmethod") return Site::Kind::method;
  if (name == "Interpreter") return Site::Kind::interpreter;
  if (name.starts_with("StubRoutines (continuation")) return Site::Kind::continuation_stub;
  return name.starts_with("upcall_stub") ? Site::Kind::upcall : Site::Kind::stub;
}

}  // namespace

const CodeHeap* CodeCache::heap_of(uint64_t address) const {
  for (const CodeHeap& heap : layout_.code.heaps) {
    if (address >= heap.start && address < heap.end) return &heap;
  }
  return nullptr;
}

// A segment's byte says how far to go back towards the start of its block, where it is zero.
std::optional<uint64_t> CodeCache::find_blob(ProcessMemory& memory, uint64_t address) const {
  constexpr uint8_t kFree = 0xff;
  constexpr size_t kMostHops = size_t{1} << 16;
  const CodeHeap* heap = heap_of(address);
  if (heap == nullptr) return std::nullopt;
  uint64_t segment = (address - heap->start) >> heap->log2_segment_bytes;
  for (size_t hops = 0;; ++hops) {
    const uint8_t back = memory.read<uint8_t>(heap->segment_map + segment).value_or(kFree);
    if (back == kFree || back > segment || hops == kMostHops) return std::nullopt;
    if (back == 0) break;
    segment -= back;
  }
  const uint64_t block = heap->start + (segment << heap->log2_segment_bytes);
  const uint64_t blob = block + layout_.code.block_header_bytes;
  const bool holds_address = layout_.code.block_is_used.of(memory, block) != 0 &&
                             address - blob < layout_.code.size.of(memory, blob);
  return holds_address ? std::optional(blob) : std::nullopt;
}

uint64_t CodeCache::identity_of(ProcessMemory& memory, uint64_t blob, Site::Kind kind) const {
  const bool is_method = kind == Site::Kind::method;
  return mix_hash(layout_.code.name.of(memory, blob),
                  is_method ? layout_.code.compile_id.of(memory, blob) : 0);
}

// A compiled method has a sorted list of places, and each describes the instructions before it.
uint64_t CodeCache::scope_at(ProcessMemory& memory, uint64_t blob, uint64_t address) const {
  const Layout::Code& fields = layout_.code;
  const auto offset = static_cast<int64_t>(address - fields.instructions.of(memory, blob));
  const uint64_t places = fields.places.of(memory, blob);
  const uint64_t count = (fields.places_end.of(memory, blob) - places) / fields.place_bytes;
  uint64_t low = 0;
  for (uint64_t high = count; low < high;) {
    const uint64_t middle = low + (high - low) / 2;
    const uint64_t end = fields.place_pc.of(memory, places + middle * fields.place_bytes);
    if (static_cast<int64_t>(end) > offset) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low == count ? 0 : fields.place_scope.of(memory, places + low * fields.place_bytes);
}

// A scope is its caller's scope, a method and a bytecode. The last two are counted from one.
std::vector<FrameId> CodeCache::locate_in_method(const Glance& glance, uint64_t blob,
                                                 uint64_t address) {
  ProcessMemory& memory = glance.memory;
  const uint64_t own_method = layout_.code.method.of(memory, blob);
  const uint64_t scopes = layout_.code.scopes.of(memory, blob);
  const uint64_t metadata = layout_.code.metadata.of(memory, blob);
  std::vector<FrameId> locations;
  uint64_t scope = scope_at(memory, blob, address);
  while (scope != 0 && locations.size() < kMostInlinedCalls) {
    PackedNumbers numbers(memory, scopes + scope, layout_.release);
    scope = numbers.number();
    const uint64_t found = memory.word(metadata + 8 * (uint64_t{numbers.number()} - 1));
    Method* method = methods_.at(glance, found);
    if (method == nullptr) break;
    locations.push_back(methods_.locate(*method, uint64_t{numbers.number()} - 1));
    if (scope == 0 && found == own_method) return locations;
  }
  // Native methods have no scopes, and nor has the code that a compiler puts after the last one.
  Method* method = methods_.at(glance, own_method);
  if (method == nullptr) return {};
  return {methods_.locate_without_line(*method)};
}

std::optional<Site> CodeCache::read(const Glance& glance, uint64_t blob, uint64_t address) {
  ProcessMemory& memory = glance.memory;
  const Layout::Code& fields = layout_.code;
  const std::string name = text_in(memory, fields.name.of(memory, blob));
  const auto frame_words = static_cast<int32_t>(fields.frame_words.of(memory, blob));
  Site site{.kind = kind_of_blob(name),
            .frame_bytes = 8 * static_cast<uint64_t>(std::max(frame_words, 0)),
            .blob = blob};
  site.blob_identity = identity_of(memory, blob, site.kind);
  if (site.kind == Site::Kind::method) {
    site.locations = locate_in_method(glance, blob, address);
    if (site.locations.empty()) return std::nullopt;
    if (address + 1 == fields.deoptimizer.of(memory, blob) ||
        address + 1 == fields.method_handle_deoptimizer.of(memory, blob)) {
      site.original_pc_offset = fields.original_pc_offset.of(memory, blob);
    }
  } else if (site.kind != Site::Kind::interpreter) {
    // What follows in `StubRoutines (2)` only says when they were made.
    std::string_view rest = name;
    site.locations = {methods_.locate_label(fmt::format("[{}]", trim(take_until(rest, '('))))};
  }
  return site;
}

const Site* CodeCache::at(const Glance& glance, uint64_t address) {
  auto known = known_.find(address);
  if (known != known_.end() && known->second.epoch == glance.epoch) return &known->second;

  const std::optional<uint64_t> blob = find_blob(glance.memory, address);
  if (!blob) return nullptr;
  if (known == known_.end() || known->second.blob != *blob ||
      known->second.blob_identity != identity_of(glance.memory, *blob, known->second.kind)) {
    std::optional<Site> site = read(glance, *blob, address);
    if (!site) return nullptr;
    meter_.clear_if_full(known_);
    meter_.add_entry(sizeof(Site) + site->locations.size() * sizeof(FrameId));
    known = known_.insert_or_assign(address, *std::move(site)).first;
  }
  known.value().epoch = glance.epoch;
  return &known->second;
}

}  // namespace flamekit::runtimes::jvm
