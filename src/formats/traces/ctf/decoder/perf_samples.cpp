#include "formats/traces/ctf/decoder/perf_samples.h"

#include <fmt/format.h>

#include <algorithm>

namespace flamekit::ctf {
namespace {

constexpr int64_t kKernelPid = UINT32_MAX;

// A call chain has markers, which say whose addresses follow.
constexpr auto kFirstMarker = static_cast<uint64_t>(-4095);
constexpr auto kUserMarker = static_cast<uint64_t>(-512);
constexpr auto kGuestUserMarker = static_cast<uint64_t>(-2560);

int64_t task_id_in(const Field& field) { return field.integer().value_or(kUnknownTaskId); }

}  // namespace

bool PerfSamples::read(const Event& event) {
  if (!event["perf_ip"]) return read_task_event(event);
  read_sample(event);
  return true;
}

bool PerfSamples::read_task_event(const Event& event) {
  const std::string_view name = event.name();
  if (name == "perf_comm") {
    thread_names_[task_id_in(event["tid"])] = event["comm"].text();
  } else if (name == "perf_fork") {
    thread_names_[task_id_in(event["tid"])] = thread_names_[task_id_in(event["ptid"])];
    spaces_.fork(task_id_in(event["ppid"]), task_id_in(event["pid"]));
  } else if (name == "perf_mmap" || name == "perf_mmap2") {
    std::string_view path = event["filename"].text();
    // The kernel's is followed by the name of its first symbol.
    if (path.starts_with("[kernel.kallsyms]")) path = "[kernel.kallsyms]";
    spaces_.load(task_id_in(event["pid"]),
                 {.path = std::string(path), .start = event["start"].bits().value_or(0)});
  } else {
    return name == "perf_exit";
  }
  return true;
}

void PerfSamples::read_sample(const Event& event) {
  ProfileBuilder& profile = context_.profile;
  const int64_t pid = task_id_in(event["perf_pid"]);
  const int64_t tid = task_id_in(event["perf_tid"]);
  const Sample sample{
      .stack = read_stack(event, pid),
      .track = profile.thread({.name = thread_names_[tid], .pid = pid, .tid = tid}),
      .time = event.time(),
      .tags = event.tags(context_, {"perf_ip", "perf_pid", "perf_tid", "perf_id", "perf_stream_id",
                                    "perf_period", "perf_callchain_size", "perf_callchain"})};
  const std::optional<uint64_t> period = event["perf_period"].bits();
  if (!first_metric_) first_metric_ = id_at<MetricId>(profile.profile().metrics.size());
  events_.add_sample(event.name(), sample, period ? Weight::from_digits(*period, 0) : std::nullopt);
}

StackId PerfSamples::read_stack(const Event& event, int64_t pid) {
  const uint64_t ip = event["perf_ip"].bits().value_or(0);
  FrameKind kind = ip > INT64_MAX ? FrameKind::kernel : FrameKind::user;
  const Field chain = event["perf_callchain"];
  chain_.clear();
  for (uint64_t i = 0, size = chain.size(); i < size; ++i) {
    const uint64_t entry = chain.element(i).bits().value_or(0);
    if (entry < kFirstMarker) {
      chain_.push_back(frame_at(pid, entry, kind));
    } else {
      kind =
          entry == kUserMarker || entry == kGuestUserMarker ? FrameKind::user : FrameKind::kernel;
    }
  }
  if (chain_.empty()) chain_.push_back(frame_at(pid, ip, kind));
  std::ranges::reverse(chain_);
  return context_.profile.stack(chain_);
}

FrameId PerfSamples::frame_at(int64_t pid, uint64_t address, FrameKind kind) {
  const LoadedFile* file = spaces_.find(kind == FrameKind::kernel ? kKernelPid : pid, address);
  const auto [entry, is_new] = frames_.try_emplace({std::bit_cast<uintptr_t>(file), address, kind});
  if (!is_new) return entry->second;

  const std::string hex = fmt::format("{:#x}", address);
  FrameInfo info{.verbatim = hex, .address = address, .kind = kind};
  // Without any mappings, addresses are all that tells frames apart.
  if (spaces_.empty()) info.symbol = hex;
  if (file != nullptr) {
    info.module = file->path;
    info.mapping.start = file->start;
  }
  return entry.value() = context_.profile.symbol_frame(info);
}

void PerfSamples::finish() {
  ProfileBuilder& profile = context_.profile;
  if (!first_metric_ || index_of(*first_metric_) >= profile.profile().metrics.size()) return;
  profile.set_default_metric(*first_metric_);
  profile.set_default_root(RootBy::name);
}

}  // namespace flamekit::ctf
