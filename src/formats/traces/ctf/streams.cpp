#include "formats/traces/ctf/streams.h"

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
  const bt::Owned<bt::Value> question(library.new_map(), library.release_value);
  library.insert_string(question.get(), "input", folder.c_str());
  library.insert_string(question.get(), "type", "directory");
  const bt::Owned<bt::Query> query(
      library.new_query(library.ctf_source(), "babeltrace.support-info", question.get()),
      library.release_query);
  const CpuLimit limit(kMostSeconds);
  const bt::Value* result = nullptr;
  if (library.run_query(query.get(), &result) != bt::kOk) {
    library.take_failure();  // opening the trace meets it again
    return "";
  }
  const bt::Owned<const bt::Value> answer(result, library.release_value);
  const bt::Value* group = library.map_entry(result, "group");
  return group == nullptr ? "" : library.value_string(group);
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
    : bt_(library), graph_(library.new_graph(0), library.release_graph) {
  const bt::Owned<bt::Value> parameters(bt_.new_map(), bt_.release_value);
  bt::Value* inputs = nullptr;
  bt_.insert_array(parameters.get(), "inputs", &inputs);
  for (const Path& folder : folders) bt_.append_string(inputs, folder.c_str());
  const CpuLimit limit(seconds_to_open(folders));
  if (bt_.add_source(graph_.get(), bt_.ctf_source(), "source", parameters.get(), bt::kNoLogging,
                     &source_) != bt::kOk) {
    bt_.take_failure();
    source_ = nullptr;
  }
}

// Each stream gets a sink that does nothing but hand over its iterator, when the graph first runs.
bool Streams::connect_cursors() {
  const bt::Library::SinkStep hand_over = [](bt::Iterator* iterator, void* cursor) {
    static_cast<Cursor*>(cursor)->iterator = iterator;
    return bt::kOk;
  };
  for (uint64_t i = 0; i < bt_.output_count(source_); ++i) {
    const bt::Component* sink = nullptr;
    if (bt_.add_sink(graph_.get(), std::to_string(i).c_str(), hand_over, hand_over, nullptr,
                     &cursors_.emplace_back(), &sink) != bt::kOk ||
        bt_.connect(graph_.get(), bt_.output(source_, i), bt_.input(sink, 0), nullptr) != bt::kOk) {
      return false;
    }
  }
  return cursors_.empty() || bt_.run_once(graph_.get()) == bt::kOk;
}

bool Streams::fetch(Cursor& cursor, Diagnostics& diagnostics) const {
  const bt::Message** batch = nullptr;
  uint64_t count = 0;
  const CpuLimit limit(kMostSeconds);
  const int status = bt_.next_messages(cursor.iterator, &batch, &count);
  if (status != bt::kOk) {
    if (status != bt::kEnd) {
      diagnostics.report(kDamaged, {}, cursor.file_name + ": " + bt_.take_failure());
    }
    return false;
  }
  for (const bt::Message* message : std::span(batch, count)) {
    cursor.messages.emplace_back(message, bt_.release_message);
  }
  return true;
}

Nanoseconds Streams::time_of(const bt::Message* event) const {
  Nanoseconds time = kNoTime;
  if (bt_.clock_class(event) == nullptr) return kNoTime;
  if (bt_.nanoseconds(bt_.clock_snapshot(event), &time) == bt::kOk) return time;
  bt_.take_failure();  // it is past the year 2262
  return kNoTime;
}

// Leaves an event as the cursor's first message, unless the stream has ended.
bool Streams::find_event(Cursor& cursor, Diagnostics& diagnostics) const {
  while (!cursor.messages.empty() || fetch(cursor, diagnostics)) {
    const bt::Message* message = cursor.messages.front().get();
    switch (bt_.message_type(message)) {
      case bt::MessageType::event: cursor.time = time_of(message); return true;
      case bt::MessageType::stream_beginning:
        if (const char* path = bt_.stream_name(bt_.begun_stream(message))) {
          cursor.file_name = Path(path).filename();
        }
        break;
      case bt::MessageType::lost_packets: diagnostics.report(kLostPackets); break;
      case bt::MessageType::lost_events: {
        uint64_t count = 0;
        const bool is_counted = bt_.lost_event_count(message, &count) != 0;
        diagnostics.report(kLostEvents, {}, {}, is_counted ? count : 1);
      }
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
