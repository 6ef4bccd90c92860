// The part of libbabeltrace2 that flamekit calls.
//
// Few runs meet a CTF trace, so the library is loaded only then, and the build needs neither it nor
// its headers. The declarations here follow the interface of its `.so.0`. A function that returns
// an int returns a status, unless its name says otherwise.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace flamekit::ctf::bt {

struct Cause;
struct ClockSnapshot;
struct Component;
struct ComponentClass;
struct Event;
struct EventClass;
struct Failure;
struct Field;
struct FieldClass;
struct Graph;
struct Iterator;
struct Member;
struct Message;
struct Packet;
struct Plugin;
struct Port;
struct Query;
struct Stream;
struct Trace;
struct Value;

inline constexpr int kOk = 0;
inline constexpr int kEnd = 1;
inline constexpr int kNoLogging = 0xff;
inline constexpr int kSignedIntegerValue = 1 << 4;

enum class MessageType : int {
  stream_beginning = 1,
  event = 1 << 2,
  lost_events = 1 << 5,
  lost_packets = 1 << 6
};

// A field's type is a set of these bits.
enum class FieldType : uint8_t {
  unsigned_integer = 3,
  signed_integer = 4,
  enumeration = 5,
  single_real = 7,
  double_real = 8,
  string = 9,
  structure = 10,
  array = 11,
  variant = 23,
};

// These throw Error, with a cure.
void* open_library();
void* find_function(void* library, const char* name);

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(const Object*)>;

class Library {
  // Converts to the type of whichever member it initialises.
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  template <class Signature>
  using Function = Signature* const;

  Symbol find(const char* name) const { return {find_function(library_, name)}; }

  void* library_ = open_library();  // never closed, as GLib cannot be unloaded

 public:
  // The message of the first cause of this thread's failure, which it clears.
  std::string take_failure() const;

  // The component class that reads CTF from files.
  const ComponentClass* ctf_source() const;

  Function<const Failure*()> take_error = find("bt_current_thread_take_error");
  Function<void(const Failure*)> release_error = find("bt_error_release");
  Function<uint64_t(const Failure*)> cause_count = find("bt_error_get_cause_count");
  Function<const Cause*(const Failure*, uint64_t)> cause = find("bt_error_borrow_cause_by_index");
  Function<const char*(const Cause*)> cause_message = find("bt_error_cause_get_message");

  Function<Value*()> new_map = find("bt_value_map_create");
  Function<void(const Value*)> release_value = find("bt_value_put_ref");
  Function<int(Value*, const char*, const char*)> insert_string =
      find("bt_value_map_insert_string_entry");
  Function<int(Value*, const char*, Value**)> insert_array =
      find("bt_value_map_insert_empty_array_entry");
  Function<int(Value*, const char*)> append_string = find("bt_value_array_append_string_element");
  Function<const Value*(const Value*, const char*)> map_entry =
      find("bt_value_map_borrow_entry_value_const");
  Function<int(const Value*)> value_type = find("bt_value_get_type");
  Function<const char*(const Value*)> value_string = find("bt_value_string_get");
  Function<int64_t(const Value*)> value_integer = find("bt_value_integer_signed_get");

  Function<int(const char*, int, int, int, int, int, const Plugin**)> find_plugin =
      find("bt_plugin_find");
  Function<const ComponentClass*(const Plugin*, const char*)> source_class =
      find("bt_plugin_borrow_source_component_class_by_name_const");
  Function<Query*(const ComponentClass*, const char*, const Value*)> new_query =
      find("bt_query_executor_create");
  Function<int(Query*, const Value**)> run_query = find("bt_query_executor_query");
  Function<void(const Query*)> release_query = find("bt_query_executor_put_ref");

  using SinkStep = int (*)(Iterator*, void*);
  Function<Graph*(uint64_t)> new_graph = find("bt_graph_create");
  Function<void(const Graph*)> release_graph = find("bt_graph_put_ref");
  Function<int(Graph*, const ComponentClass*, const char*, const Value*, int, const Component**)>
      add_source = find("bt_graph_add_source_component");
  Function<int(Graph*, const char*, SinkStep, SinkStep, void (*)(void*), void*, const Component**)>
      add_sink = find("bt_graph_add_simple_sink_component");
  Function<uint64_t(const Component*)> output_count =
      find("bt_component_source_get_output_port_count");
  Function<const Port*(const Component*, uint64_t)> output =
      find("bt_component_source_borrow_output_port_by_index_const");
  Function<const Port*(const Component*, uint64_t)> input =
      find("bt_component_sink_borrow_input_port_by_index_const");
  Function<int(Graph*, const Port*, const Port*, const void**)> connect =
      find("bt_graph_connect_ports");
  Function<int(Graph*)> run_once = find("bt_graph_run_once");

  Function<int(Iterator*, const Message***, uint64_t*)> next_messages =
      find("bt_message_iterator_next");
  Function<void(const Message*)> release_message = find("bt_message_put_ref");
  Function<MessageType(const Message*)> message_type = find("bt_message_get_type");
  Function<int(const Message*, uint64_t*)> lost_event_count =
      find("bt_message_discarded_events_get_count");
  Function<const Stream*(const Message*)> begun_stream =
      find("bt_message_stream_beginning_borrow_stream_const");
  Function<const char*(const Stream*)> stream_name = find("bt_stream_get_name");
  Function<const Event*(const Message*)> event = find("bt_message_event_borrow_event_const");
  Function<const void*(const Message*)> clock_class =
      find("bt_message_event_borrow_stream_class_default_clock_class_const");
  Function<const ClockSnapshot*(const Message*)> clock_snapshot =
      find("bt_message_event_borrow_default_clock_snapshot_const");
  Function<int(const ClockSnapshot*, int64_t*)> nanoseconds =
      find("bt_clock_snapshot_get_ns_from_origin");

  Function<const EventClass*(const Event*)> event_class = find("bt_event_borrow_class_const");
  Function<const char*(const EventClass*)> event_name = find("bt_event_class_get_name");
  Function<const Field*(const Event*)> payload = find("bt_event_borrow_payload_field_const");
  Function<const Field*(const Event*)> common_context =
      find("bt_event_borrow_common_context_field_const");
  Function<const Field*(const Event*)> specific_context =
      find("bt_event_borrow_specific_context_field_const");
  Function<const Packet*(const Event*)> packet = find("bt_event_borrow_packet_const");
  Function<const Field*(const Packet*)> packet_context =
      find("bt_packet_borrow_context_field_const");
  Function<const Stream*(const Event*)> stream = find("bt_event_borrow_stream_const");
  Function<const Trace*(const Stream*)> trace = find("bt_stream_borrow_trace_const");
  Function<const Value*(const Trace*, const char*)> environment =
      find("bt_trace_borrow_environment_entry_value_by_name_const");

  Function<uint64_t(const Field*)> field_type = find("bt_field_get_class_type");
  Function<uint64_t(const Field*)> unsigned_value = find("bt_field_integer_unsigned_get_value");
  Function<int64_t(const Field*)> signed_value = find("bt_field_integer_signed_get_value");
  Function<int(const Field*, const char* const**, uint64_t*)> unsigned_labels =
      find("bt_field_enumeration_unsigned_get_mapping_labels");
  Function<int(const Field*, const char* const**, uint64_t*)> signed_labels =
      find("bt_field_enumeration_signed_get_mapping_labels");
  Function<float(const Field*)> single_value = find("bt_field_real_single_precision_get_value");
  Function<double(const Field*)> double_value = find("bt_field_real_double_precision_get_value");
  Function<const char*(const Field*)> string_value = find("bt_field_string_get_value");
  Function<uint64_t(const Field*)> string_length = find("bt_field_string_get_length");
  Function<uint64_t(const Field*)> array_length = find("bt_field_array_get_length");
  Function<const Field*(const Field*, uint64_t)> element =
      find("bt_field_array_borrow_element_field_by_index_const");
  Function<const Field*(const Field*)> selected_option =
      find("bt_field_variant_borrow_selected_option_field_const");
  Function<const Field*(const Field*, const char*)> member_named =
      find("bt_field_structure_borrow_member_field_by_name_const");
  Function<const Field*(const Field*, uint64_t)> member_at =
      find("bt_field_structure_borrow_member_field_by_index_const");
  Function<const FieldClass*(const Field*)> field_class = find("bt_field_borrow_class_const");
  Function<uint64_t(const FieldClass*)> member_count =
      find("bt_field_class_structure_get_member_count");
  Function<const Member*(const FieldClass*, uint64_t)> member_class =
      find("bt_field_class_structure_borrow_member_by_index_const");
  Function<const char*(const Member*)> member_name =
      find("bt_field_class_structure_member_get_name");

 private:
  const Plugin* load_ctf_plugin() const;

  const Plugin* ctf_plugin_ = load_ctf_plugin();
};

}  // namespace flamekit::ctf::bt
