#include "formats/perf/perf_data/file_header.h"

#include <bitset>

#include "formats/perf/perf_data/features.h"

namespace flamekit::perf_data {

using sampling::Event;
using sampling::EventId;
using sampling::EventTable;
using sampling::Machine;

namespace {

constexpr Reason kUnfinished{
    Severity::warning, "perf-unfinished", "perf did not finish writing this file",
    "its samples were read; stop perf with Ctrl-C, not with SIGKILL, to keep the build ids"};

struct Section {
  uint64_t offset = 0;
  uint64_t size = 0;
};

Section read_section(ByteReader& bytes) { return {bytes.read<uint64_t>(), bytes.read<uint64_t>()}; }

class HeaderReader {
 public:
  HeaderReader(ReadContext& context, std::endian order, EventTable& events, Machine& machine)
      : context_(context),
        file_(context.input.as_file()),
        order_(order),
        events_(events),
        machine_(machine) {}

  DataSection read() {
    constexpr uint64_t kBytesBeforeFeatures = 72;
    const std::string bytes = load({0, kBytesBeforeFeatures});
    ByteReader header(bytes, 0, order_);
    header.bytes(8);
    const auto header_bytes = header.read<uint64_t>();
    const auto attribute_bytes = header.read<uint64_t>();
    read_events(read_section(header), attribute_bytes);

    const Section data = read_section(header);
    if (data.size == 0) {
      context_.diagnostics.report(kUnfinished);
      return {data.offset};
    }
    const uint64_t end = data.offset + std::min(data.size, UINT64_MAX - data.offset);
    if (header_bytes > kBytesBeforeFeatures && end <= file_.size()) {
      context_.salvage([&] { read_features(load({kBytesBeforeFeatures, 8}), end); });
    }
    return {data.offset, end};
  }

 private:
  std::string load(Section section) const {
    std::string bytes = file_.read_at(section.offset, section.size);
    if (bytes.size() < section.size) throw Damage::cut_off(file_.size().value_or(0));
    return bytes;
  }

  void read_events(Section section, uint64_t entry_bytes) {
    constexpr uint64_t kSectionBytes = 16;
    const std::string bytes = load(section);
    ByteReader entries(bytes, section.offset, order_);
    if (entry_bytes <= kSectionBytes) entries.fail("an event's attributes have no size");
    uint64_t id_bytes = 0;
    while (!entries.empty()) {
      ByteReader entry = entries.record(entry_bytes);
      const EventId event =
          events_.add(Event::parse(entry.bytes(entry_bytes - kSectionBytes), order_));
      const std::string ids = load(read_section(entry));
      if ((id_bytes += ids.size()) > file_.size()) entry.fail("events share their ids");
      for (ByteReader rest(ids, 0, order_); rest.size() >= 8;) {
        events_.add_kernel_id(event, rest.read<uint64_t>());
      }
    }
  }

  // A table follows the data, with a section for each bit that is set.
  void read_features(const std::string& bits, uint64_t table_offset) {
    auto word = ByteReader(bits, 0, order_).read<uint64_t>();
    // A 32-bit, big-endian machine writes the low half first.
    const auto has_host_name = [&] {
      return (word >> static_cast<unsigned>(Feature::host_name) & 1) != 0;
    };
    if (order_ == std::endian::big && !has_host_name()) word = std::rotl(word, 32);

    const std::bitset<64> present(word);
    if (present[static_cast<size_t>(Feature::folder_format)]) {
      context_.fail({},
                    "perf record --threads keeps its samples in other files; "
                    "pipe them in: perf script -i FOLDER | flamekit");
    }
    const std::string table = load({table_offset, 16 * present.count()});
    ByteReader sections(table, table_offset, order_);
    for (uint64_t bit = 0; bit < present.size(); ++bit) {
      if (!present[bit]) continue;
      const Section section = read_section(sections);
      const std::string content = load(section);
      read_feature(static_cast<Feature>(bit),
                   ByteReader(content, section.offset, order_).record(section.size), machine_,
                   events_);
    }
  }

  ReadContext& context_;
  const File& file_;
  std::endian order_;
  EventTable& events_;
  Machine& machine_;
};

}  // namespace

DataSection read_file_header(ReadContext& context, std::endian order, EventTable& events,
                             Machine& machine) {
  return HeaderReader(context, order, events, machine).read();
}

}  // namespace flamekit::perf_data
