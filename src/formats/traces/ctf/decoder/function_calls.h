// The entries and exits that LTTng records for a program built with -finstrument-functions.
//
// They have only addresses. Where the trace says which file lay there, a frame has that module, its
// build id, and the address as the file's own symbols give it.
#pragma once

#include <deque>

#include "formats/shared/spans/trace_events.h"
#include "formats/traces/ctf/decoder/address_spaces.h"
#include "formats/traces/ctf/decoder/event.h"

namespace flamekit::ctf {

class FunctionCalls {
 public:
  explicit FunctionCalls(ReadContext& context) : context_(context) {}

  // Returns true for an entry or an exit. It learns of loaded files from other events.
  bool read(const Event& event, TrackId track);

  // Functions are named only now, as a running program's files are listed after its first calls.
  void finish(TraceEvents& spans);

 private:
  enum class SiteId : uint32_t {};

  struct Site {
    int64_t pid;
    uint64_t address;
    const LoadedFile* file;

    auto key() const { return std::tuple(pid, address, std::bit_cast<uintptr_t>(file)); }
    bool operator==(const Site&) const = default;
  };

  struct Edge {
    Nanoseconds time;
    TrackId track;
    SiteId site;  // `kNo` for an exit
    TagSetId tags;
  };

  void enter(const Event& event, TrackId track);
  void leave(const Event& event, TrackId track);
  void note_file(const Event& event);
  FrameId frame_at(const Site& site);

  ReadContext& context_;
  AddressSpaces spaces_;
  Dictionary<SiteId, Site> sites_;
  std::deque<Edge> edges_;
  HashMap<TrackId, std::vector<uint64_t>> open_addresses_;
  bool has_mixed_threads_ = false;
};

}  // namespace flamekit::ctf
