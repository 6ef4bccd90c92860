#include "formats/perf/perf_data/features.h"

#include "base/text.h"
#include "symbols/build_id.h"

namespace flamekit::perf_data {

using sampling::CpuMode;
using sampling::EventId;
using sampling::EventTable;
using sampling::Machine;
using sampling::read_name;
using sampling::read_words;
using sampling::RecordHeader;

namespace {

std::string_view read_sized_name(ByteReader& content) {
  ByteReader text = content.record(content.read<uint32_t>());
  return read_name(text);
}

void read_build_ids(ByteReader content, Machine& machine) {
  while (!content.empty()) {
    const RecordHeader header = RecordHeader::read(content);
    read_build_id(header, content.record(header.size - RecordHeader::kBytes), machine);
  }
}

void read_event_names(ByteReader content, EventTable& events) {
  const auto count = content.read<uint32_t>();
  const auto attribute_bytes = content.read<uint32_t>();
  std::vector<uint64_t> kernel_ids;
  for (uint32_t index = 0; index < count; ++index) {
    content.bytes(attribute_bytes);
    const auto id_count = content.read<uint32_t>();
    const std::string_view name = read_sized_name(content);
    read_words(content, id_count, kernel_ids);
    const EventId event =
        kernel_ids.empty() ? id_at<EventId>(index) : events.find_kernel_id(kernel_ids.front());
    if (index_of(event) < events.size() && !name.empty()) events[event].name = name;
  }
}

}  // namespace

void read_feature(Feature feature, ByteReader content, Machine& machine, EventTable& events) {
  switch (feature) {
    case Feature::build_ids: return read_build_ids(content, machine);
    case Feature::host_name: machine.host_name = read_sized_name(content); return;
    case Feature::kernel_release: machine.kernel_release = read_sized_name(content); return;
    case Feature::architecture: return machine.set_architecture(read_sized_name(content));
    case Feature::event_names: return read_event_names(content, events);
    case Feature::sample_times:
      content.bytes(8);  // of the first
      machine.dates.last_sample = content.read<uint64_t>();
      return;
    default: return;
  }
}

void read_build_id(const RecordHeader& header, ByteReader body, Machine& machine) {
  constexpr uint16_t kHasSize = 1 << 15;
  constexpr size_t kMostBytes = 20;
  body.bytes(4);
  const std::string_view field = body.bytes(24);
  const size_t size =
      (header.misc & kHasSize) != 0 ? static_cast<uint8_t>(field[kMostBytes]) : kMostBytes;
  if (header.mode() == CpuMode::guest_kernel || header.mode() == CpuMode::guest_user) return;
  std::string_view path = read_name(body);
  // Given a vmlinux, perf lists the kernel under that file's path.
  if (header.mode() == CpuMode::kernel && base_name(path).starts_with("vmlinux"))
    path = sampling::kKernelPath;
  machine.build_ids[std::string(path)] = to_hex(field.substr(0, std::min(size, kMostBytes)));
}

void read_event_update(ByteReader body, EventTable& events) {
  constexpr uint64_t kNameUpdate = 2;
  const auto kind = body.read<uint64_t>();
  const EventId event = events.find_kernel_id(body.read<uint64_t>());
  if (kind == kNameUpdate && event != kNo<EventId>) events[event].name = read_name(body);
}

}  // namespace flamekit::perf_data
