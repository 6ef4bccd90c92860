#include "formats/traces/ctf/decoder/streams.h"

#include <map>
#include <queue>

#include "formats/reader.h"
#include "io/isolation.h"

namespace flamekit::ctf {
namespace {

constexpr std::string_view kLargerBuffers =
    "record with larger buffers, as with lttng enable-channel --subbuf-size";
constexpr Reason kLostEvents{Severity::warning, "ctf-lost-events",
                             "the tracer lost events while recording", kLargerBuffers};
constexpr Reason kLostPackets{Severity::warning, "ctf-lost-packets",
                              "the tracer lost whole packets while recording", kLargerBuffers};

// For a call that takes milliseconds, unless a false length makes it loop or fill all memory.
constexpr uint64_t kMostSeconds = 3;

// Opening visits every packet.
uint64_t seconds_to_open(std::span<const Path> folders) {
  constexpr uint64_t kLeastBytesPerSecond = 10'000'000;
  uint64_t bytes = 0;
  for (const Path& folder : folders) {
    for (const Path& file : list_folder(folder)) {
      std::error_code is_no_file;
      const uint64_t size = file_size(file, is_no_file);
      bytes += is_no_file ? 0 : size;
    }
  }
  return kMostSeconds * folders.size() + bytes / kLeastBytesPerSecond;
}

// The library's name for the trace that `folder` is a part of; empty if it has none.
std::string group_of(const bt::Library& library, const Path& folder) {
  const bt::Owned<bt_value> question(library.value_map_create(), library.value_put_ref);
  library.value_map_insert_string_entry(question.get(), "input", folder.c_str());
  library.value_map_insert_string_entry(question.get(), "type", "directory");
  const bt::Owned<bt_query_executor> query(
      library.query_executor_create(
          bt_component_class_source_as_component_class_const(library.ctf_source()),
          "babeltrace.support-info", question.get()),
      library.query_executor_put_ref);
  const CpuLimit limit(kMostSeconds);
  const bt_value* result = nullptr;
  if (library.query_executor_query(query.get(), &result) != BT_QUERY_EXECUTOR_QUERY_STATUS_OK) {
    library.take_failure();  // opening the trace meets it again
    return "";
  }
  const bt::Owned<const bt_value> answer(result, library.value_put_ref);
  const bt_value* group = library.value_map_borrow_entry_value_const(result, "group");
  return group == nullptr ? "" : library.value_string_get(group);
}

}  // namespace

std::vector<std::vector<Path>> group_traces(const bt::Library& library, std::span<const Path> all) {
  std::vector<std::vector<Path>> groups;
  std::map<std::string, size_t> places;
  for (const Path& folder : all) {
    const std::string name = all.size() == 1 ? "" : group_of(library, folder);
    const size_t place =
        name.empty() ? groups.size() : places.try_emplace(name, groups.size()).first->second;
    if (place == groups.size()) groups.emplace_back();
    groups[place].push_back(folder);
  }
  return groups;
}

Streams::Streams(const bt::Library& library, std::span<const Path> folders)
    : bt_(library),
      graph_(library.graph_create(library.protocol_version()), library.graph_put_ref) {
  const bt::Owned<bt_value> parameters(bt_.value_map_create(), bt_.value_put_ref);
  bt_value* inputs = nullptr;
  bt_.value_map_insert_empty_array_entry(parameters.get(), "inputs", &inputs);
  for (const Path& folder : folders) bt_.value_array_append_string_element(inputs, folder.c_str());
  const CpuLimit limit(seconds_to_open(folders));
  if (bt_.graph_add_source_component(graph_.get(), bt_.ctf_source(), "source", parameters.get(),
                                     BT_LOGGING_LEVEL_NONE,
                                     &source_) != BT_GRAPH_ADD_COMPONENT_STATUS_OK) {
    bt_.take_failure();
    source_ = nullptr;
  }
}

// Each stream gets a sink that does nothing but hand over its iterator, when the graph first runs.
bool Streams::connect_cursors() {
  const auto start = [](bt_message_iterator* iterator, void* cursor) {
    static_cast<Cursor*>(cursor)->iterator = iterator;
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_INITIALIZE_FUNC_STATUS_OK;
  };
  const auto consume = [](bt_message_iterator* /*iterator*/, void* /*cursor*/) {
    return BT_GRAPH_SIMPLE_SINK_COMPONENT_CONSUME_FUNC_STATUS_OK;
  };
  for (uint64_t i = 0; i < bt_.component_source_get_output_port_count(source_); ++i) {
    const bt_component_sink* sink = nullptr;
    const auto added =
        bt_.graph_add_simple_sink_component(graph_.get(), std::to_string(i).c_str(), start, consume,
                                            nullptr, &cursors_.emplace_back(), &sink);
    if (added != BT_GRAPH_ADD_COMPONENT_STATUS_OK) return false;
    const auto connected = bt_.graph_connect_ports(
        graph_.get(), bt_.component_source_borrow_output_port_by_index_const(source_, i),
        bt_.component_sink_borrow_input_port_by_index_const(sink, 0), nullptr);
    if (connected != BT_GRAPH_CONNECT_PORTS_STATUS_OK) return false;
  }
  return cursors_.empty() || bt_.graph_run_once(graph_.get()) == BT_GRAPH_RUN_ONCE_STATUS_OK;
}

bool Streams::fetch(Cursor& cursor, Diagnostics& diagnostics) const {
  bt_message_array_const batch = nullptr;
  uint64_t count = 0;
  const CpuLimit limit(kMostSeconds);
  const auto status = bt_.message_iterator_next(cursor.iterator, &batch, &count);
  if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_OK) {
    if (status != BT_MESSAGE_ITERATOR_NEXT_STATUS_END) {
      diagnostics.report(kDamaged, {}, cursor.file_name + ": " + bt_.take_failure());
    }
    return false;
  }
  for (const bt_message* message : std::span(batch, count)) {
    cursor.messages.emplace_back(message, bt_.message_put_ref);
  }
  return true;
}

Nanoseconds Streams::time_of(const bt_message* event) const {
  Nanoseconds time = kNoTime;
  if (bt_.message_event_borrow_stream_class_default_clock_class_const(event) == nullptr)
    return kNoTime;
  if (bt_.clock_snapshot_get_ns_from_origin(
          bt_.message_event_borrow_default_clock_snapshot_const(event), &time) ==
      BT_CLOCK_SNAPSHOT_GET_NS_FROM_ORIGIN_STATUS_OK)
    return time;
  bt_.take_failure();  // it is past the year 2262
  return kNoTime;
}

// Leaves an event as the cursor's first message, unless the stream has ended.
bool Streams::find_event(Cursor& cursor, Diagnostics& diagnostics) const {
  while (!cursor.messages.empty() || fetch(cursor, diagnostics)) {
    const bt_message* message = cursor.messages.front().get();
    switch (bt_.message_get_type(message)) {
      case BT_MESSAGE_TYPE_EVENT: cursor.time = time_of(message); return true;
      case BT_MESSAGE_TYPE_STREAM_BEGINNING:
        if (const char* path =
                bt_.stream_get_name(bt_.message_stream_beginning_borrow_stream_const(message))) {
          cursor.file_name = Path(path).filename();
        }
        break;
      case BT_MESSAGE_TYPE_DISCARDED_PACKETS: diagnostics.report(kLostPackets); break;
      case BT_MESSAGE_TYPE_DISCARDED_EVENTS: {
        uint64_t count = 0;
        const bool is_counted = bt_.message_discarded_events_get_count(message, &count) ==
                                BT_PROPERTY_AVAILABILITY_AVAILABLE;
        diagnostics.report(kLostEvents, {}, {}, is_counted ? count : 1);
        break;
      }
      default: break;  // the bounds of streams and packets
    }
    cursor.messages.pop_front();
  }
  return false;
}

void Streams::read(Diagnostics& diagnostics, const std::function<void(const Event&)>& visit) {
  if (!connect_cursors()) return diagnostics.report(kDamaged, {}, bt_.take_failure());

  using Turn = std::pair<Nanoseconds, size_t>;
  std::priority_queue<Turn, std::vector<Turn>, std::greater<>> turns;
  const auto line_up = [&](size_t index) {
    if (find_event(cursors_[index], diagnostics)) turns.emplace(cursors_[index].time, index);
  };
  for (size_t index = 0; index < cursors_.size(); ++index) line_up(index);
  while (!turns.empty()) {
    const auto [time, index] = turns.top();
    turns.pop();
    visit(Event(bt_, cursors_[index].messages.front().get(), time));
    cursors_[index].messages.pop_front();
    line_up(index);
  }
}

}  // namespace flamekit::ctf
