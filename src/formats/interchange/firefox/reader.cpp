#include "formats/interchange/firefox/reader.h"

#include <deque>

#include "formats/interchange/firefox/layout.h"
#include "formats/interchange/firefox/losses.h"
#include "formats/interchange/firefox/marker_reader.h"

namespace flamekit::firefox {
namespace {

constexpr uint32_t kLatestKnownVersion = 75;
constexpr int kMostProcessDepth = 8;

constexpr Reason kNewerVersion{Severity::warning, "firefox-newer-version",
                               "the profile's version is newer than any that flamekit knows",
                               "check the result against the Firefox Profiler"};
constexpr Reason kDevToolsTimeline{Severity::note, "firefox-devtools-timeline",
                                   "passed over the DevTools timeline around the profile", ""};
constexpr Reason kThreadsOfCpus{
    Severity::note, "samply-per-cpu-threads",
    "the threads of the CPUs repeat the others, so they count only in the metric 'samples-by-cpu'",
    ""};

// What the threads of a processed profile share. Older versions have less of it, or none.
struct Shared {
  JsonObject json;
  Strings strings;
  std::optional<Stacks> stacks;
};

// With --per-cpu-threads, samply writes each sample three times. A process that it makes up has a
// thread for each CPU, and one more for all of them together.
enum class ThreadRole : uint8_t { real, one_cpu, all_cpus };

ThreadRole role_of(const ThreadInfo& thread) {
  if (thread.pid != 0 || thread.process_name != "CPU") return ThreadRole::real;
  if (thread.name == "CPU") return ThreadRole::all_cpus;
  return thread.name.starts_with("CPU ") ? ThreadRole::one_cpu : ThreadRole::real;
}

class FileReader {
 public:
  explicit FileReader(ReadContext& context)
      : context_(context), profile_(context.profile), stacks_(context), markers_(context) {}

  void read(const JsonObject& file) {
    const bool is_wrapped = !file["meta"] && file["profile"];
    if (is_wrapped) context_.salvage([&] { check_wrapper(file); });
    pending_.push_back({is_wrapped ? JsonObject(file["profile"]) : file, 0});
    for (; !pending_.empty(); pending_.pop_front()) {
      const PendingProcess& next = pending_.front();
      // What lies around a cut process has met the same cut.
      if (!next.json.is_whole()) context_.diagnostics.remove(kCutOff);
      context_.salvage([&] { read_process(next.json, next.depth); });
    }
    // Threads with nothing but markers may come before the first samples.
    if (sampled_metric_) profile_.set_default_metric(*sampled_metric_);
  }

 private:
  struct PendingProcess {
    JsonObject json;
    int depth;
  };

  void check_wrapper(const JsonObject& recording) {
    bool has_timeline = false;
    recording["markers"].for_each([&](JsonValue) { has_timeline = true; });
    if (has_timeline) context_.diagnostics.report(kDevToolsTimeline);
    recording.check_whole();
  }

  void read_process(const JsonObject& json, int depth) {
    // Each level scans all that is below it.
    if (depth > kMostProcessDepth) throw Damage(json.offset(), "processes nest too deeply");
    const Process process(json, outermost_ ? &*outermost_ : nullptr);
    if (!outermost_) outermost_ = process;
    const JsonValue version = process.meta["preprocessedProfileVersion"];
    if (version.natural<uint32_t>() > kLatestKnownVersion) {
      context_.diagnostics.report(kNewerVersion, {}, version.reader().number());
    }
    const Shared shared = read_shared(JsonObject(json["shared"]), process);
    std::vector<TrackId> tracks;
    json.required("threads").for_each([&](JsonValue value) {
      if (value.is(JsonType::string)) return add_child(value, depth + 1);
      const JsonObject thread(value);
      thread.check_whole();
      // The strings may have followed the threads, in the part that is cut off.
      if (!json["shared"] && !own_strings(thread)) json.check_whole();
      TrackId& track = tracks.emplace_back();
      context_.salvage([&] { read_thread(thread, process, shared, track = add_track(thread)); });
    });
    json["counters"].for_each([&](JsonValue value) {
      const JsonObject counter(value);
      counter.check_whole();
      context_.salvage(
          [&] { read_counter(counter, process, process_track(counter, tracks), context_); });
    });
    json["processes"].for_each([&](JsonValue child) { add_child(child, depth + 1); });
    json.check_whole();
    report_losses(json, context_.diagnostics);
  }

  // Old profiles hold a child as JSON inside a string.
  void add_child(JsonValue child, int depth) {
    pending_.push_back({child.is(JsonType::string)
                            ? JsonObject(inner_texts_.emplace_back(child.text()), child.offset())
                            : JsonObject(child.lasting()),
                        depth});
  }

  static JsonValue own_strings(const JsonObject& owner) {
    return owner["stringArray"] ? owner["stringArray"] : owner["stringTable"];
  }

  Shared read_shared(const JsonObject& json, const Process& process) {
    json.check_whole();
    Shared shared{json, read_strings(own_strings(json))};
    if (json["stackTable"]) shared.stacks = stacks_.read({process, json, json, shared.strings});
    return shared;
  }

  TrackId add_track(const JsonObject& thread) {
    const std::string name = thread["name"].text();
    std::string process_name = thread["processName"].text();
    if (process_name.empty() && thread["processType"].text() != "default") {
      process_name = thread["processType"].text();
    }
    return profile_.thread({name == kUnnamedThread ? std::string_view() : name, process_name,
                            read_task_id(thread["pid"]), read_task_id(thread["tid"])});
  }

  // In Gecko, a counter belongs to the process that lists it.
  TrackId process_track(const JsonObject& counter, const std::vector<TrackId>& threads) {
    if (threads.empty()) return {};
    const size_t main =
        counter["mainThreadIndex"].optional_index(threads.size(), "thread").value_or(0);
    const ThreadInfo thread = describe(profile_.profile(), threads[main]);
    return profile_.thread({.process_name = thread.process_name, .pid = thread.pid});
  }

  void read_thread(const JsonObject& json, const Process& process, const Shared& shared,
                   TrackId track) {
    const ThreadRole role =
        process.provenance ? ThreadRole::real : role_of(describe(profile_.profile(), track));
    if (role == ThreadRole::all_cpus) return context_.diagnostics.report(kThreadsOfCpus);
    const Strings strings_of_thread = read_strings(own_strings(json));
    const Strings& strings = own_strings(json) ? strings_of_thread : shared.strings;
    const Stacks stacks_of_thread =
        shared.stacks ? Stacks() : stacks_.read({process, json, shared.json, strings});
    const Thread thread{json, process, strings, shared.stacks ? *shared.stacks : stacks_of_thread,
                        track};
    if (role == ThreadRole::one_cpu) return read_samples_of_cpu(thread, context_);
    const SamplesRead samples = read_samples(thread, context_);
    if (!sampled_metric_) sampled_metric_ = samples.metric;
    read_allocations(thread, context_);
    markers_.read(thread, samples.range);
  }

  ReadContext& context_;
  ProfileBuilder& profile_;
  StackReader stacks_;
  MarkerReader markers_;
  std::deque<PendingProcess> pending_;
  std::deque<std::string> inner_texts_;
  std::optional<Process> outermost_;
  std::optional<MetricId> sampled_metric_;
};

// The head may end before the threads, or before the `meta` that follows the libraries.
bool starts_like_profile(const JsonObject& json) {
  if (JsonObject(json["meta"])["preprocessedProfileVersion"]) return true;
  const auto has = [&](std::string_view key) { return json[key] ? 1 : 0; };
  return has("meta") + has("libs") + has("threads") >= 2;
}

Confidence recognise(std::string_view head) {
  if (!starts_like_json(head)) return Confidence::none;
  const JsonObject file(head);
  if (starts_like_profile(file) || starts_like_profile(JsonObject(file["profile"]))) {
    return Confidence::certain;
  }
  const bool starts_like_devtools = file["label"] && file["duration"] && file["markers"];
  return starts_like_devtools ? Confidence::plausible : Confidence::none;
}

void read(ReadContext& context) {
  JsonFile file(context.input, context.options.block_bytes);
  FileReader(context).read(JsonObject(file));
}

}  // namespace

const Reader kReader{recognise, read};

}  // namespace flamekit::firefox
