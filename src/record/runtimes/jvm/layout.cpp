#include "record/runtimes/jvm/layout.h"

namespace flamekit::runtimes::jvm {
namespace {

class LayoutReader {
 public:
  LayoutReader(ProcessMemory& memory, const VmTables& tables) : memory_(memory), tables_(tables) {}

  std::optional<Layout> read() {
    Layout layout{release_of(memory_, tables_), methods(), code(), frames(), threads(), flags()};
    const bool is_known = layout.release >= kOldestRelease && layout.release <= kNewestRelease;
    return is_known && is_whole_ ? std::optional(std::move(layout)) : std::nullopt;
  }

 private:
  Field optional(std::string_view name) const { return tables_.field({name}); }
  bool has(std::string_view name) const { return optional(name).exists(); }

  template <class... Names>
  Field need(Names... names) {
    const Field field = tables_.field({names...});
    is_whole_ = is_whole_ && field.exists();
    return field;
  }

  uint64_t size_of(std::string_view type) {
    const uint64_t bytes = tables_.size_of(type);
    is_whole_ = is_whole_ && bytes != 0;
    return bytes;
  }

  Layout::Methods methods() {
    return {.constant_part = need("Method::_constMethod"),
            .pool = need("ConstMethod::_constants"),
            .flags = need("ConstMethod::_flags._flags", "ConstMethod::_flags"),
            .code_size = need("ConstMethod::_code_size"),
            .name_index = need("ConstMethod::_name_index"),
            .signature_index = need("ConstMethod::_signature_index"),
            .header_bytes = size_of("ConstMethod"),
            .pool_header_bytes = size_of("ConstantPool"),
            .pool_holder = need("ConstantPool::_pool_holder"),
            .class_name = need("Klass::_name"),
            .file_index_in_pool = optional("ConstantPool::_source_file_name_index"),
            .file_index_in_class = optional("InstanceKlass::_source_file_name_index"),
            .symbol_length = need("Symbol::_length"),
            .symbol_body = need("Symbol::_body")};
  }

  CodeHeap heap_at(uint64_t heap) {
    const uint64_t code = heap + need("CodeHeap::_memory").offset;
    const uint64_t map = heap + need("CodeHeap::_segmap").offset;
    const Field start = need("VirtualSpace::_low_boundary");
    return {start.of(memory_, code), need("VirtualSpace::_high_boundary").of(memory_, code),
            start.of(memory_, map), need("CodeHeap::_log2_segment_size").of(memory_, heap) % 64};
  }

  std::vector<CodeHeap> heaps() {
    constexpr uint64_t kMostHeaps = 8;
    if (has("CodeCache::_heap")) return {heap_at(optional("CodeCache::_heap").of(memory_))};
    const uint64_t array = need("CodeCache::_heaps").of(memory_);
    const uint64_t items = need("GrowableArray<int>::_data").of(memory_, array);
    const Field count = need("GrowableArrayBase::_len", "GenericGrowableArray::_len");
    std::vector<CodeHeap> found;
    for (uint64_t i = 0; i < std::min(count.of(memory_, array), kMostHeaps); ++i) {
      found.push_back(heap_at(memory_.word(items + 8 * i)));
    }
    return found;
  }

  Section section(std::string_view pointer, std::string_view offset,
                  std::string_view older_offset = {}) {
    return has(pointer) ? Section{need(pointer)} : Section{{}, need(offset, older_offset)};
  }

  // JDK 23 moved the debug information out of the code cache, and JDK 25 the metadata.
  void place_debug_information(Layout::Code& code) {
    const Field outside = optional("nmethod::_immutable_data");
    code.places = {outside, need("nmethod::_scopes_pcs_offset")};
    if (outside.exists()) {
      code.scopes = code.places_end = {outside, need("nmethod::_scopes_data_offset")};
    } else {
      code.scopes = section("CompiledMethod::_scopes_data_begin", "nmethod::_scopes_data_offset");
      code.places_end = {{}, need("nmethod::_dependencies_offset")};
    }
    if (has("CodeBlob::_mutable_data")) {
      code.metadata = {need("CodeBlob::_mutable_data"), need("CodeBlob::_relocation_size")};
    } else {
      code.metadata = {{},
                       need("nmethod::_metadata_offset"),
                       outside.exists() ? need("CodeBlob::_data_offset") : Field()};
    }
  }

  Layout::Code code() {
    Layout::Code code{
        .heaps = heaps(),
        .block_header_bytes = size_of("HeapBlock"),
        .block_is_used = need("HeapBlock::Header::_used"),
        .name = need("CodeBlob::_name"),
        .size = need("CodeBlob::_size"),
        .frame_words = need("CodeBlob::_frame_size"),
        .method = need("nmethod::_method", "CompiledMethod::_method"),
        .compile_id = need("nmethod::_compile_id"),
        .original_pc_offset = need("nmethod::_orig_pc_offset"),
        .instructions = section("CodeBlob::_code_begin", "CodeBlob::_code_offset"),
        .deoptimizer = section("CompiledMethod::_deopt_handler_begin",
                               "nmethod::_deopt_handler_offset", "nmethod::_deoptimize_offset"),
        .method_handle_deoptimizer =
            section("CompiledMethod::_deopt_mh_handler_begin", "nmethod::_deopt_mh_handler_offset",
                    "nmethod::_deoptimize_mh_offset"),
        .place_bytes = size_of("PcDesc"),
        .place_pc = need("PcDesc::_pc_offset"),
        .place_scope = need("PcDesc::_scope_decode_offset")};
    place_debug_information(code);
    return code;
  }

  Layout::Frames frames() {
    return {.call_stub_return = call_stub_return_in(tables_).of(memory_),
            .wrapper_anchor = need("JavaCallWrapper::_anchor"),
            .anchor_sp = need("JavaFrameAnchor::_last_Java_sp"),
            .anchor_pc = need("JavaFrameAnchor::_last_Java_pc"),
            .anchor_fp = need("JavaFrameAnchor::_last_Java_fp")};
  }

  Layout::Threads threads() {
    return {.count = need("Threads::_number_of_threads"),
            .first = optional("Threads::_thread_list"),
            .next = optional("JavaThread::_next"),
            .list = optional("ThreadsSMRSupport::_java_thread_list"),
            .list_length = optional("ThreadsList::_length"),
            .list_items = optional("ThreadsList::_threads"),
            .stack_base = need("JavaThread::_stack_base", "Thread::_stack_base"),
            .stack_size = need("JavaThread::_stack_size", "Thread::_stack_size"),
            .anchor = need("JavaThread::_anchor")};
  }

  Layout::Flags flags() {
    return {.table = need("JVMFlag::flags", "Flag::flags"),
            .count = need("JVMFlag::numFlags", "Flag::numFlags"),
            .row_bytes = size_of(has("Flag::flags") ? "Flag" : "JVMFlag"),
            .name = need("JVMFlag::_name", "Flag::_name"),
            .address = need("JVMFlag::_addr", "Flag::_addr"),
            .attributes = need("JVMFlag::_flags", "Flag::_flags")};
  }

  ProcessMemory& memory_;
  const VmTables& tables_;
  bool is_whole_ = true;
};

}  // namespace

Field call_stub_return_in(const VmTables& tables) {
  return tables.field({"StubRoutines::_call_stub_return_address"});
}

int release_of(ProcessMemory& memory, const VmTables& tables) {
  const auto major =
      static_cast<int>(tables.field({"Abstract_VM_Version::_vm_major_version"}).of(memory));
  // Until JDK 9, HotSpot had numbers of its own: JDK 8 has HotSpot 25.
  const bool is_jdks = tables.field({"Abstract_VM_Version::_vm_security_version"}).exists();
  if (is_jdks) return major;
  return major == 25 ? 8 : 0;
}

std::optional<Layout> read_layout(ProcessMemory& memory, const VmTables& tables) {
  return LayoutReader(memory, tables).read();
}

}  // namespace flamekit::runtimes::jvm
