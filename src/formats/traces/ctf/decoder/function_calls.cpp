#include "formats/traces/ctf/decoder/function_calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace flamekit::ctf {
namespace {

constexpr Reason kNoThreadIds{Severity::warning, "ctf-no-thread-ids",
                              "calls have no thread id, so those of all threads are mixed",
                              "record with: lttng add-context -u -t vpid -t vtid -t procname"};
constexpr Reason kExitWithoutEntry{Severity::skipped, "ctf-stray-exit",
                                   "skipped the exit of a function that was not entered",
                                   "it may have begun before the recording did"};

}  // namespace

bool FunctionCalls::read(const Event& event, TrackId track) {
  std::string_view name = event.name();
  if (!take_prefix(name, "lttng_ust_")) return false;
  if (!take_prefix(name, "cyg_profile:") && !take_prefix(name, "cyg_profile_fast:")) {
    note_file(event);
    return false;
  }
  const bool is_entry = name == "func_entry";
  if (event.time() == kNoTime || (!is_entry && name != "func_exit")) return false;
  is_entry ? enter(event, track) : leave(event, track);
  return true;
}

// The state dump and the events of dlopen have the same fields.
void FunctionCalls::note_file(const Event& event) {
  const std::optional<uint64_t> start = event["baddr"].bits();
  if (!start) return;
  if (const uint64_t size = event["memsz"].bits().value_or(0); size > 0) {
    spaces_.load(event.pid(), {.path = std::string(event["path"].text()),
                               .start = *start,
                               .size = size,
                               .is_relocated = event["is_pic"].bits().value_or(1) != 0});
  } else if (const Field build_id = event["build_id"]) {
    LoadedFile* file = spaces_.find(event.pid(), *start);
    if (file != nullptr) file->build_id = build_id.hex();
  }
}

void FunctionCalls::enter(const Event& event, TrackId track) {
  const Track& thread = context_.profile.profile().tracks[track];
  if (thread.tid == kUnknownTaskId && !std::exchange(has_mixed_threads_, true)) {
    context_.diagnostics.report(kNoThreadIds);
  }
  const int64_t pid = thread.pid;
  const uint64_t address = event["addr"].bits().value_or(0);
  open_addresses_[track].push_back(address);
  edges_.push_back({event.time(), track, sites_.intern({pid, address, spaces_.find(pid, address)}),
                    event.tags(context_, {"addr"})});
}

// An exit that names its function also ends the calls that longjmp left open inside it.
void FunctionCalls::leave(const Event& event, TrackId track) {
  std::vector<uint64_t>& open = open_addresses_[track];
  const std::optional<uint64_t> address = event["addr"].bits();
  const auto entry = address ? std::find(open.rbegin(), open.rend(), *address) : open.rbegin();
  if (entry == open.rend()) return context_.diagnostics.report(kExitWithoutEntry);
  for (auto count = entry - open.rbegin() + 1; count > 0; --count) {
    open.pop_back();
    edges_.push_back({event.time(), track, kNo<SiteId>, kNoTags});
  }
}

FrameId FunctionCalls::frame_at(const Site& site) {
  const LoadedFile* file = site.file != nullptr ? site.file : spaces_.find(site.pid, site.address);
  const std::string address = fmt::format("{:#x}", site.address);
  if (file == nullptr) return context_.profile.frame({.name = address, .address = site.address});

  const uint64_t shift = file->is_relocated ? file->start : 0;
  // DTrace's spelling. After a plus sign, the address would be taken for an offset.
  const std::string name = fmt::format("{}`{:#x}", base_name(file->path), site.address - shift);
  return context_.profile.frame(
      {.name = name,
       .verbatim = address,
       .module = file->path,
       .address = site.address - shift,
       .build_id = file->build_id,
       .mapping = {file->start - shift, file->start - shift + file->size, 0},
       .bare = BareAddress::from_base});
}

void FunctionCalls::finish(TraceEvents& spans) {
  IdVector<SiteId, FrameId> frames;
  for (const Site& site : sites_) frames.add(frame_at(site));
  for (; !edges_.empty(); edges_.pop_front()) {
    const Edge& edge = edges_.front();
    edge.site == kNo<SiteId> ? spans.end(edge.track, edge.time)
                             : spans.begin(edge.track, edge.time, frames[edge.site], edge.tags);
  }
}

}  // namespace flamekit::ctf
