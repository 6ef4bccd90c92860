// Reads any bytes as a profile, writes what came of it, and holds both to flamekit's promises.
#include <fmt/format.h>

#include <algorithm>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "formats/traces/ctf/folder.h"
#include "io/folder_sink.h"
#include "model/merge.h"
#include "render/reports/top.h"
#include "support.h"
#include "targets.h"

namespace flamekit::test {
namespace {

using Loader = std::function<LoadedProfile(const LoadOptions&)>;

// Nothing if the input is refused.
std::optional<LoadedProfile> try_to_load(const Loader& load_with, const LoadOptions& options) {
  try {
    return load_with(options);
  } catch (const Error& error) {
    require(contains(error.what(), "input"), "an error names its file", error.what());
    return std::nullopt;
  }
}

void require_plain_text(std::string_view output, std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_until(rest, '\n');
    require(printable(line) == line, fmt::format("{} is plain text", output), line);
  }
}

void require_it_reads_back(const LoadedProfile& loaded, std::string_view format,
                           const std::string& written) {
  const auto is_named = [&](const InputFormat& input) { return input.name == format; };
  if (written.empty() || std::ranges::none_of(input_formats(), is_named)) return;
  std::optional<LoadedProfile> again;
  // Folded stacks start with a name, whose bytes may be a byte-order mark or a magic number.
  const std::string heading =
      format.starts_with("folded") ? "# written by the fuzzer's target\n" : "";
  const std::string error =
      error_of([&] { again = load(heading + written, {.format = &input_format_named(format)}); });
  require(again.has_value(), fmt::format("{} reads back", format), error);
  for (const Diagnostic& entry : again->diagnostics.entries()) {
    require(entry.reason.severity != Severity::skipped || loaded.diagnostics.has(entry.reason),
            fmt::format("{} reads back whole", format), entry.message());
  }
  if (format == "folded" || format == "flame") {
    const Weight total = again->profile.total(again->profile.default_metric);
    require(total == loaded.profile.total(loaded.profile.default_metric),
            fmt::format("{} keeps the weight", format), total.to_string());
  }
}

void write_and_check(const LoadedProfile& loaded, const OutputFormat& format,
                     const WriteOptions& options) {
  std::optional<TemporaryFolder> folder;
  if (format.is_own_folder != nullptr) folder.emplace();
  std::string written;
  try {
    Output output = folder ? Output(open_folder_sink(*folder / "trace", format.is_own_folder))
                           : Output::to_string(written);
    write_profile({copy_profile(loaded.profile, needs_of(format, options)), loaded.origins,
                   loaded.diagnostics},
                  format, options, output);
    output.finish();
  } catch (const Error&) {
    return;  // such as a weight that the format cannot hold
  }
  if (format.name == "dot") require_plain_text(format.name, written);
  require_it_reads_back(loaded, format.name, written);
}

void write_reports(const LoadedProfile& loaded) {
  const ViewOptions view;
  const TopSubject subject{loaded.profile, view};
  for (const Report& report :
       {functions_report(subject, TopOrder::total, 25), tree_report(subject, 0.01)}) {
    require_plain_text("a table", as_text(report, {}));
    require_plain_text("Markdown", as_markdown(report));
    require_plain_text("CSV", as_csv(report));
  }
  const Summary summary{loaded.profile, loaded.profile.default_metric, loaded.origins,
                        loaded.diagnostics};
  require_plain_text("a summary", summary_text(summary));
}

// The first numbers are the output formats; then come a flame chart and the reports.
void convert_in_mode(const Loader& load_with, const InputFormat* format, size_t mode) {
  const std::span<const OutputFormat> formats = output_formats();
  const OutputFormat& output = mode < formats.size() ? formats[mode] : output_format_named("svg");
  WriteOptions options;
  if (mode == formats.size()) options.drawing.svg.order = SiblingOrder::time;
  std::optional<LoadedProfile> loaded =
      try_to_load(load_with, {.format = format,
                              .read = {.block_bytes = mode % 2 == 0 ? size_t{64} : 4096},
                              .needs = needs_of(output, options),
                              .explains = true});
  if (!loaded) return;
  mode > formats.size() ? write_reports(*loaded) : write_and_check(*loaded, output, options);
}

void convert(const Loader& load_with, const InputFormat* format, std::string_view bytes,
             Outputs outputs) {
  const size_t modes = output_formats().size() + 2;
  const size_t picked = Hash()(bytes) % modes;
  for (size_t mode = 0; mode < modes; ++mode) {
    if (outputs == Outputs::all || mode == picked) convert_in_mode(load_with, format, mode);
  }
}

FuzzTarget file_target(std::string_view name, const InputFormat* format) {
  return {std::string(name), [format](std::string_view bytes, Outputs outputs) {
            convert([bytes](const LoadOptions& options) { return load(bytes, options); }, format,
                    bytes, outputs);
          }};
}

// The bytes are a trace's metadata and then one stream, which starts with its magic number.
void fuzz_ctf(std::string_view bytes, Outputs outputs) {
  std::string magic;
  append_little_endian(magic, ctf::kStreamMagic);
  const size_t stream = std::min(bytes.find(magic), bytes.size());
  const TemporaryFolder folder;
  const std::string trace = folder / "input";
  std::filesystem::create_directory(trace);
  write_file(trace + "/metadata", bytes.substr(0, stream));
  write_file(trace + "/stream", bytes.substr(stream));
  convert([&](const LoadOptions& options) { return load_profile({trace}, options); }, nullptr,
          bytes, outputs);
}

}  // namespace

std::vector<FuzzTarget> profile_targets() {
  std::vector<FuzzTarget> targets{file_target("detection", nullptr)};
  for (const InputFormat& format : input_formats()) {
    targets.push_back(format.name == "ctf" ? FuzzTarget{"ctf", fuzz_ctf}
                                           : file_target(format.name, &format));
  }
  return targets;
}

}  // namespace flamekit::test
