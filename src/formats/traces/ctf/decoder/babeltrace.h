// The functions of libbabeltrace2 that flamekit calls, under their own names without `bt_`.
//
// Few runs meet a CTF trace, and the library brings GLib along, so it is loaded only then. Each
// function has the type that the library's header gives it.
#pragma once

#include <babeltrace2/babeltrace.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>

namespace flamekit::ctf::bt {

// These throw Error, with a cure.
void* open_library();
void* find_function(void* library, const char* name);

// Null if the library is older than the function.
void* find_newer_function(void* library, const char* name);

template <class Object>
using Owned = std::unique_ptr<Object, void (*)(const Object*)>;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `name`
#define FLAMEKIT_BT_FUNCTION(name)  \
  decltype(&bt_##name) const name = \
      reinterpret_cast<decltype(&bt_##name)>(find_function(library_, "bt_" #name))

class Library {
  void* library_ = open_library();  // never closed, as GLib cannot be unloaded

 public:
  // The message of the first cause of this thread's failure, which it clears.
  std::string take_failure() const;

  // The component class that reads CTF from files.
  const bt_component_class_source* ctf_source() const;

  // The version of the protocol between components. CTF 2 needs 1, which came with release 2.1.
  uint64_t protocol_version() const { return std::min<uint64_t>(get_maximal_mip_version(), 1); }

  // Blobs came with it too, so the headers at hand may lack these.
  static constexpr auto kBlobType = static_cast<bt_field_class_type>(uint64_t{1} << 29);
  uint64_t (*const field_blob_get_length)(const bt_field*) =
      reinterpret_cast<uint64_t (*)(const bt_field*)>(
          find_newer_function(library_, "bt_field_blob_get_length"));
  const uint8_t* (*const field_blob_get_data_const)(const bt_field*) =
      reinterpret_cast<const uint8_t* (*)(const bt_field*)>(
          find_newer_function(library_, "bt_field_blob_get_data_const"));

  FLAMEKIT_BT_FUNCTION(get_maximal_mip_version);
  FLAMEKIT_BT_FUNCTION(current_thread_take_error);
  FLAMEKIT_BT_FUNCTION(error_release);
  FLAMEKIT_BT_FUNCTION(error_get_cause_count);
  FLAMEKIT_BT_FUNCTION(error_borrow_cause_by_index);
  FLAMEKIT_BT_FUNCTION(error_cause_get_message);

  FLAMEKIT_BT_FUNCTION(value_map_create);
  FLAMEKIT_BT_FUNCTION(value_put_ref);
  FLAMEKIT_BT_FUNCTION(value_map_insert_string_entry);
  FLAMEKIT_BT_FUNCTION(value_map_insert_empty_array_entry);
  FLAMEKIT_BT_FUNCTION(value_array_append_string_element);
  FLAMEKIT_BT_FUNCTION(value_map_borrow_entry_value_const);
  FLAMEKIT_BT_FUNCTION(value_get_type);
  FLAMEKIT_BT_FUNCTION(value_string_get);
  FLAMEKIT_BT_FUNCTION(value_integer_signed_get);

  FLAMEKIT_BT_FUNCTION(plugin_find);
  FLAMEKIT_BT_FUNCTION(plugin_borrow_source_component_class_by_name_const);
  FLAMEKIT_BT_FUNCTION(query_executor_create);
  FLAMEKIT_BT_FUNCTION(query_executor_query);
  FLAMEKIT_BT_FUNCTION(query_executor_put_ref);

  FLAMEKIT_BT_FUNCTION(graph_create);
  FLAMEKIT_BT_FUNCTION(graph_put_ref);
  FLAMEKIT_BT_FUNCTION(graph_add_source_component);
  FLAMEKIT_BT_FUNCTION(graph_add_simple_sink_component);
  FLAMEKIT_BT_FUNCTION(component_source_get_output_port_count);
  FLAMEKIT_BT_FUNCTION(component_source_borrow_output_port_by_index_const);
  FLAMEKIT_BT_FUNCTION(component_sink_borrow_input_port_by_index_const);
  FLAMEKIT_BT_FUNCTION(graph_connect_ports);
  FLAMEKIT_BT_FUNCTION(graph_run_once);

  FLAMEKIT_BT_FUNCTION(message_iterator_next);
  FLAMEKIT_BT_FUNCTION(message_put_ref);
  FLAMEKIT_BT_FUNCTION(message_get_type);
  FLAMEKIT_BT_FUNCTION(message_discarded_events_get_count);
  FLAMEKIT_BT_FUNCTION(message_stream_beginning_borrow_stream_const);
  FLAMEKIT_BT_FUNCTION(stream_get_name);
  FLAMEKIT_BT_FUNCTION(message_event_borrow_event_const);
  FLAMEKIT_BT_FUNCTION(message_event_borrow_stream_class_default_clock_class_const);
  FLAMEKIT_BT_FUNCTION(message_event_borrow_default_clock_snapshot_const);
  FLAMEKIT_BT_FUNCTION(clock_snapshot_get_ns_from_origin);

  FLAMEKIT_BT_FUNCTION(event_borrow_class_const);
  FLAMEKIT_BT_FUNCTION(event_class_get_name);
  FLAMEKIT_BT_FUNCTION(event_borrow_payload_field_const);
  FLAMEKIT_BT_FUNCTION(event_borrow_common_context_field_const);
  FLAMEKIT_BT_FUNCTION(event_borrow_specific_context_field_const);
  FLAMEKIT_BT_FUNCTION(event_borrow_packet_const);
  FLAMEKIT_BT_FUNCTION(packet_borrow_context_field_const);
  FLAMEKIT_BT_FUNCTION(event_borrow_stream_const);
  FLAMEKIT_BT_FUNCTION(stream_borrow_trace_const);
  FLAMEKIT_BT_FUNCTION(trace_borrow_environment_entry_value_by_name_const);

  FLAMEKIT_BT_FUNCTION(field_get_class_type);
  FLAMEKIT_BT_FUNCTION(field_bool_get_value);
  FLAMEKIT_BT_FUNCTION(field_bit_array_get_value_as_integer);
  FLAMEKIT_BT_FUNCTION(field_option_borrow_field_const);
  FLAMEKIT_BT_FUNCTION(field_integer_unsigned_get_value);
  FLAMEKIT_BT_FUNCTION(field_integer_signed_get_value);
  FLAMEKIT_BT_FUNCTION(field_enumeration_unsigned_get_mapping_labels);
  FLAMEKIT_BT_FUNCTION(field_enumeration_signed_get_mapping_labels);
  FLAMEKIT_BT_FUNCTION(field_real_single_precision_get_value);
  FLAMEKIT_BT_FUNCTION(field_real_double_precision_get_value);
  FLAMEKIT_BT_FUNCTION(field_string_get_value);
  FLAMEKIT_BT_FUNCTION(field_string_get_length);
  FLAMEKIT_BT_FUNCTION(field_array_get_length);
  FLAMEKIT_BT_FUNCTION(field_array_borrow_element_field_by_index_const);
  FLAMEKIT_BT_FUNCTION(field_variant_borrow_selected_option_field_const);
  FLAMEKIT_BT_FUNCTION(field_structure_borrow_member_field_by_name_const);
  FLAMEKIT_BT_FUNCTION(field_structure_borrow_member_field_by_index_const);
  FLAMEKIT_BT_FUNCTION(field_borrow_class_const);
  FLAMEKIT_BT_FUNCTION(field_class_structure_get_member_count);
  FLAMEKIT_BT_FUNCTION(field_class_structure_borrow_member_by_index_const);
  FLAMEKIT_BT_FUNCTION(field_class_structure_member_get_name);

 private:
  const bt_plugin* load_ctf_plugin() const;

  const bt_plugin* ctf_plugin_ = load_ctf_plugin();
};

#undef FLAMEKIT_BT_FUNCTION

}  // namespace flamekit::ctf::bt
