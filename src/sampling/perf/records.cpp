#include "sampling/perf/records.h"

#include "base/text.h"
#include "sampling/perf/event_names.h"
#include "symbols/build_id.h"

namespace flamekit::sampling {
namespace {

TaskIds read_task_ids(ByteReader& body) {
  return {.pid = body.read<int32_t>(), .tid = body.read<int32_t>()};
}

// A count that has been checked against the bytes that are left.
uint64_t read_count(ByteReader& body, uint64_t item_bytes) {
  const auto count = body.read<uint64_t>();
  if (count > body.size() / item_bytes) body.fail("a list is longer than its record");
  return count;
}

void read_counters(const Event& event, ByteReader& body, SampleRecord& sample) {
  enum Format : uint8_t { time_enabled = 1, time_running = 2, id = 4, group = 8, lost = 16 };
  const auto has = [&](Format part) { return (event.read_format & part) != 0; };
  const uint64_t time_bytes = (has(time_enabled) ? 8U : 0U) + (has(time_running) ? 8U : 0U);
  uint64_t count = 1;
  if (has(group)) {
    count = read_count(body, 8);
    body.bytes(time_bytes);
  }
  for (; count > 0; --count) {
    const auto value = body.read<uint64_t>();
    if (!has(group)) body.bytes(time_bytes);
    if (has(id)) sample.counters.push_back({body.read<uint64_t>(), value});
    if (has(lost)) body.bytes(8);
  }
}

void read_branches(const Event& event, ByteReader& body, SampleRecord& sample) {
  enum Bit : uint8_t { call_stack = 11, hardware_index = 17, counters = 19 };
  const auto has = [&](Bit bit) { return (event.branch_type >> bit & 1) != 0; };
  const uint64_t count = read_count(body, 24);
  if (has(hardware_index)) body.bytes(8);
  for (uint64_t i = 0; i < count; ++i) {
    const auto from = body.read<uint64_t>();
    body.bytes(16);
    if (has(call_stack)) sample.lbr_calls.push_back(from);
  }
  if (has(counters)) body.bytes(8 * count);
}

void read_registers(const Event& event, ByteReader& body, SampleRecord& sample) {
  enum Abi : uint8_t { none, bits_32, bits_64 };
  const uint64_t abi = body.read<uint64_t>() & 3;
  sample.is_64_bit = abi == bits_64;
  if (abi == none) return;
  read_words(body, static_cast<uint64_t>(std::popcount(event.register_mask)), sample.registers);
}

void read_stack(ByteReader& body, SampleRecord& sample) {
  const std::string_view room = body.bytes(body.read<uint64_t>());
  if (room.empty()) return;
  sample.stack = room.substr(0, body.read<uint64_t>());
  sample.is_stack_cut = sample.stack.size() == room.size();
}

}  // namespace

RecordHeader RecordHeader::read(ByteReader& bytes) {
  const uint64_t start = bytes.offset();
  const RecordHeader header{static_cast<RecordType>(bytes.read<uint32_t>()), bytes.read<uint16_t>(),
                            bytes.read<uint16_t>()};
  if (header.size < kBytes) throw Damage(start, "a record is smaller than its header");
  return header;
}

Stamp read_stamp(const EventTable& events, RecordType type, ByteReader body) {
  const bool is_sample = type == RecordType::sample;
  const EventId id = is_sample ? events.event_of_sample(body) : events.event_of_trailer(body);
  if (id == kNo<EventId>) return {};
  const Event& event = events[id];
  body.bytes(is_sample
                 ? event.size_of({Field::identifier, Field::ip})
                 : body.size() - event.size_of({Field::tid, Field::time, Field::id,
                                                Field::stream_id, Field::cpu, Field::identifier}));
  Stamp stamp;
  if (event.has(Field::tid)) stamp.task = read_task_ids(body);
  if (event.has(Field::time)) stamp.time = body.read<uint64_t>();
  // perf's BPF sampler of off-CPU time stamps its totals with the end of time.
  stamp.is_total = is_sample && stamp.time > INT64_MAX;
  if (stamp.time > INT64_MAX) stamp.time = kUntimed;
  return stamp;
}

void SampleRecord::parse(const Event& event, ByteReader body) {
  waiter.reset();
  fields.reset();
  counters.clear();
  chain.clear();
  lbr_calls.clear();
  registers.clear();
  stack = {};
  body.bytes(event.size_of({Field::identifier}));
  ip = event.has(Field::ip) ? std::optional(body.read<uint64_t>()) : std::nullopt;
  body.bytes(event.size_of(
      {Field::tid, Field::time, Field::address, Field::id, Field::stream_id, Field::cpu}));
  period = event.has(Field::period) ? body.read<uint64_t>() : event.fixed_period;
  if (event.has(Field::counters)) read_counters(event, body, *this);
  if (event.has(Field::call_chain)) read_words(body, read_count(body, 8), chain);
  if (event.has(Field::raw)) {
    ByteReader raw = body.record(body.read<uint32_t>());
    if (event.type == kTracepointType) fields = raw;
    // perf's BPF sampler describes the thread that waited here; the fields before are not its own.
    if (event.is_off_cpu_time()) {
      ip.reset();
      waiter = raw.read<uint64_t>();
      period = raw.read<uint64_t>();
      read_words(raw, read_count(raw, 8), chain);
    }
  }
  if (event.has(Field::branches)) read_branches(event, body, *this);
  if (event.has(Field::user_registers)) read_registers(event, body, *this);
  if (event.has(Field::user_stack)) read_stack(body, *this);
}

void read_words(ByteReader& body, uint64_t count, std::vector<uint64_t>& words) {
  if (count > body.size() / 8) body.fail("a list is longer than its record");
  words.resize(count);
  body.read_all(std::span(words));
}

std::string_view read_name(ByteReader& body) {
  std::string_view rest = body.bytes(body.size());
  return take_until(rest, '\0');
}

MapRecord parse_map(const RecordHeader& header, ByteReader body) {
  constexpr uint16_t kHasBuildId = 1 << 14;
  MapRecord map{.task = read_task_ids(body),
                .start = body.read<uint64_t>(),
                .size = body.read<uint64_t>(),
                .file_offset = body.read<uint64_t>(),
                .is_code = !header.has_main_flag()};
  if (header.type == RecordType::map_with_identity) {
    ByteReader identity = body.record(24);
    if ((header.misc & kHasBuildId) != 0) {
      const auto size = identity.read<uint8_t>();
      map.build_id = to_hex(identity.rest().substr(3, size));
    } else {
      map.file = {identity.read<uint32_t>(), identity.read<uint32_t>(), identity.read<uint64_t>()};
    }
    body.bytes(8);
  }
  map.path = read_name(body);
  return map;
}

}  // namespace flamekit::sampling
