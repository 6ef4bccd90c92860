#include "formats/traces/ctf/reader.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "formats/own/flame/reader.h"
#include "formats/own/flame/writer.h"
#include "formats/traces/ctf/repair.h"
#include "formats/traces/ctf/trace_reader.h"
#include "io/isolation.h"
#include "io/scratch_folder.h"

namespace flamekit::ctf {
namespace {

constexpr Reason kNewerVersion{
    Severity::skipped, "ctf-version-2", "skipped a trace in CTF 2",
    "install libbabeltrace2 2.1 or later, or record with: lttng create --trace-format=ctf-1.8"};

// A stream is claimed too, to tell the user where its trace is.
Confidence recognise(std::string_view head) {
  if (starts_like_metadata(head)) return Confidence::certain;
  return starts_like_stream(head) ? Confidence::plausible : Confidence::none;
}

// The input only stands for the folder that it is named after.
std::optional<Input> open_folder(const std::string& path) {
  const std::vector<Path> traces = find_traces(path);
  if (traces.empty()) return std::nullopt;
  return Input::from_bytes(first_bytes(traces.front() / kMetadataFile, 16), path);
}

std::vector<Path> traces_named_by(const ReadContext& context) {
  const Path path = context.input.name();
  if (!may_name_traces(path)) {
    context.fail({}, "a CTF trace is a folder; name the one that holds its `metadata` file");
  }
  std::error_code missing;
  if (is_directory(path, missing)) return find_traces(path);
  return {path.has_parent_path() ? path.parent_path() : "."};
}

std::optional<std::string> run_library(const ReadContext& context,
                                       const std::function<std::string()>& work) {
  try {
    return run_isolated(work);
  } catch (const Error& error) {
    context.fail({}, error.what());
  }
}

void drop_unsupported(const ReadContext& context, std::vector<Path>& traces) {
  if (std::ranges::none_of(traces, is_version_2)) return;
  if (run_library(context, [] { return can_read_version_2() ? "yes" : "no"; }) != "no") return;
  if (std::ranges::all_of(traces, is_version_2)) {
    context.fail(
        {},
        fmt::format("this trace is in CTF 2, which the installed libbabeltrace2 cannot read; {}",
                    kNewerVersion.cure));
  }
  std::erase_if(traces, [&](const Path& trace) {
    if (!is_version_2(trace)) return false;
    context.diagnostics.report(kNewerVersion, {}, trace.string());
    return true;
  });
}

enum class Faults : uint8_t { fail, are_reported };

// Empty if the library refuses a trace.
std::string read_as_flame(const ReadContext& context, std::span<const Path> traces, Faults faults) {
  ProfileBuilder builder(context.profile.needs());
  Diagnostics diagnostics(context.input.name());
  ReadContext own{context.input, builder, diagnostics, context.options};
  if (!read_traces(own, traces)) return "";
  if (faults == Faults::fail && diagnostics.has(kDamaged)) return "";

  const bool has_timeline = builder.needs().timeline;
  Profile profile = std::move(builder).finish();
  for (SampleTable& table : profile.tables) {
    if (!has_timeline) table.kind = RowKind::samples;  // a file has no spans without times
  }
  return flame::to_bytes(profile, profile.default_metric, diagnostics);
}

// Returns false, with the profile untouched, if the library fails in any way.
bool read_isolated(ReadContext& context, std::span<const Path> traces, Faults faults) {
  std::optional<std::string> bytes =
      run_library(context, [&] { return read_as_flame(context, traces, faults); });
  if (!bytes || bytes->empty()) return false;
  Input input = Input::from_bytes(*std::move(bytes), context.input.name());
  ReadContext handed_over{input, context.profile, context.diagnostics, context.options};
  flame::kReader.read(handed_over);
  return true;
}

void read(ReadContext& context) {
  std::vector<Path> traces = traces_named_by(context);
  drop_unsupported(context, traces);
  if (read_isolated(context, traces, Faults::fail)) return;

  const ScratchFolder scratch(temporary_folder());
  std::vector<Path> stand_ins;
  for (size_t i = 0; i < traces.size(); ++i) {
    const Path stand_in = scratch.path() / std::to_string(i);
    if (repair_trace(traces[i], stand_in, context.diagnostics)) stand_ins.push_back(stand_in);
  }
  if (!read_isolated(context, stand_ins, Faults::are_reported)) {
    context.fail(
        {},
        "libbabeltrace2 fails on this trace, or memory ran out; `babeltrace2 FOLDER` tells more");
  }
}

}  // namespace

const Reader kReader{recognise, read, Content::binary, open_folder};

bool may_name_traces(const std::string& path) {
  std::error_code missing;
  return std::filesystem::is_directory(path, missing) || Path(path).filename() == kMetadataFile;
}

}  // namespace flamekit::ctf
