#include "record/runtimes/mono_process.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit::runtimes {
namespace {

// The start of glibc's `struct _IO_FILE`, which is part of its ABI.
struct GlibcStream {
  uint64_t flags_and_read_pointers[4];
  uint64_t write_base;
  uint64_t write_pointer;
  uint64_t other_pointers[7];
  uint64_t next;
  int32_t descriptor;
};

}  // namespace

MonoProcess::MonoProcess(pid_t pid, Architecture architecture)
    : folder_(fmt::format("/proc/{}", pid)), architecture_(architecture), memory_(pid) {}

bool MonoProcess::read_map_buffer() {
  constexpr int kMostStreams = 256;
  if (stream_list_ == 0) return true;
  std::optional<uint64_t> address = memory_.read(stream_list_);
  if (!address) {
    memory_.close();
    return false;
  }
  for (int seen = 0; seen < kMostStreams; ++seen) {
    const auto stream = memory_.read<GlibcStream>(*address);
    if (!stream) break;
    const std::filesystem::path file = folder_ / "fd" / std::to_string(stream->descriptor);
    std::error_code ignored;
    if (std::filesystem::read_symlink(file, ignored).native().starts_with("/tmp/perf-")) {
      read_buffer_of(*address, file);
      break;
    }
    address = stream->next;
  }
  return true;
}

void MonoProcess::read_buffer_of(uint64_t stream_address, const std::filesystem::path& file) {
  constexpr uint64_t kLargestBuffer = uint64_t{16} << 20;  // it is one of the file system's blocks
  std::error_code error;
  const uint64_t written_bytes = std::filesystem::file_size(file, error);
  const auto stream = memory_.read<GlibcStream>(stream_address);
  if (error || !stream || stream->write_pointer - stream->write_base > kLargestBuffer) return;
  std::optional<std::string> text =
      memory_.bytes(stream->write_base, stream->write_pointer - stream->write_base);
  // It may have been flushed meanwhile.
  if (!text || std::filesystem::file_size(file, error) != written_bytes) return;
  written_bytes_ = written_bytes;
  unwritten_text_ = *std::move(text);
}

std::string_view MonoProcess::unwritten_text(uint64_t written_bytes) const {
  return written_bytes == written_bytes_ ? unwritten_text_ : std::string_view();
}

std::optional<UnwindRule> MonoProcess::unwind_rule(uint64_t address) {
  constexpr std::string_view kPrologue = "\x55\x48\x8b\xec";  // push rbp; mov rbp, rsp
  std::string bytes(1 + kPrologue.size(), '\0');
  if (architecture_ != Architecture::x86_64 || !memory_.copy(address - 1, bytes)) {
    return std::nullopt;
  }
  const bool returns = starts_with_any(bytes, {"\x5d\xc3", "\xc9\xc3"});  // pop rbp or leave; ret
  UnwindRule rule = entry_rule(architecture_);
  if (returns || bytes.ends_with(kPrologue)) return rule;
  rule.frame_address.offset += sizeof address;
  return bytes.starts_with(kPrologue) ? std::optional(rule) : std::nullopt;
}

}  // namespace flamekit::runtimes
