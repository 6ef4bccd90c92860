// The events of one trace, merged by time from all its streams.
//
// The library's own muxer would end every stream at a fault in one, so they are merged here. Its
// calls are under a CpuLimit, so use this only through `run_isolated`.
#pragma once

#include <deque>
#include <functional>
#include <span>

#include "formats/traces/ctf/decoder/event.h"
#include "formats/traces/ctf/folder.h"
#include "model/diagnostics.h"

namespace flamekit::ctf {

// Puts together the folders that are parts of one trace, as LTTng's rotations and snapshots are.
std::vector<std::vector<Path>> group_traces(const bt::Library& library, std::span<const Path> all);

class Streams {
 public:
  Streams(const bt::Library& library, std::span<const Path> folders);

  // False if the library refused the metadata, or the header of some packet.
  bool is_open() const { return source_ != nullptr; }

  void read(Diagnostics& diagnostics, const std::function<void(const Event&)>& visit);

 private:
  struct Cursor {
    bt_message_iterator* iterator = nullptr;
    std::string file_name;
    std::deque<bt::Owned<const bt_message>> messages;
    Nanoseconds time = kNoTime;  // of the first message
  };

  bool connect_cursors();
  bool fetch(Cursor& cursor, Diagnostics& diagnostics) const;
  bool find_event(Cursor& cursor, Diagnostics& diagnostics) const;
  Nanoseconds time_of(const bt_message* event) const;

  const bt::Library& bt_;
  bt::Owned<bt_graph> graph_;
  const bt_component_source* source_ = nullptr;
  std::deque<Cursor> cursors_;
};

}  // namespace flamekit::ctf
