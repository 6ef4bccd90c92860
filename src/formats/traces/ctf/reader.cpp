#include "formats/traces/ctf/reader.h"

#include "base/error.h"
#include "formats/own/flame/reader.h"
#include "formats/own/flame/writer.h"
#include "formats/traces/ctf/repair.h"
#include "formats/traces/ctf/trace_reader.h"
#include "io/isolation.h"
#include "io/scratch_folder.h"

namespace flamekit::ctf {
namespace {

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

// Empty if the library refuses a trace.
std::string read_as_flame(const ReadContext& context, std::span<const Path> traces) {
  ProfileBuilder builder(context.profile.needs());
  Diagnostics diagnostics(context.input.name());
  ReadContext own{context.input, builder, diagnostics, context.options};
  if (!read_traces(own, traces)) return "";

  const bool has_timeline = builder.needs().timeline;
  Profile profile = std::move(builder).finish();
  for (SampleTable& table : profile.tables) {
    if (!has_timeline) table.kind = RowKind::samples;  // a file has no spans without times
  }
  return flame::to_bytes(profile, profile.default_metric, diagnostics);
}

// Returns false, with the profile untouched, if the library fails in any way.
bool read_isolated(ReadContext& context, std::span<const Path> traces) {
  std::optional<std::string> bytes;
  try {
    bytes = run_isolated([&] { return read_as_flame(context, traces); });
  } catch (const Error& error) {
    context.fail({}, error.what());
  }
  if (!bytes || bytes->empty()) return false;
  Input input = Input::from_bytes(*std::move(bytes), context.input.name());
  ReadContext handed_over{input, context.profile, context.diagnostics, context.options};
  flame::kReader.read(handed_over);
  return true;
}

void read(ReadContext& context) {
  const std::vector<Path> traces = traces_named_by(context);
  if (read_isolated(context, traces)) return;

  const ScratchFolder scratch(temporary_folder());
  std::vector<Path> stand_ins;
  for (size_t i = 0; i < traces.size(); ++i) {
    const Path stand_in = scratch.path() / std::to_string(i);
    if (repair_trace(traces[i], stand_in, context.diagnostics)) stand_ins.push_back(stand_in);
  }
  if (!read_isolated(context, stand_ins)) {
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
