#include "pipeline/load.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.h"
#include "base/json_reader.h"
#include "base/text.h"
#include "io/file.h"
#include "io/transcode.h"
#include "io/url.h"
#include "pipeline/filtering.h"
#include "pipeline/merge_inputs.h"
#include "sampling/symbolizer/bare_addresses.h"

namespace flamekit {
namespace {

constexpr Reason kBrokenStream{Severity::skipped, "broken-stream", "the input ends early",
                               "what came before was read; copy or download the file again"};
constexpr Reason kNoSamples{Severity::warning, "no-samples", "the profile has no samples",
                            "record for longer, or check that the program was running"};

[[noreturn]] void refuse(const Input& input, std::string_view cause_and_cure) {
  if (const auto fault = input.fault()) {
    throw Error(
        fmt::format("{}: {}, and nothing before that can be read; copy or download the file again",
                    describe_place(input.name(), Place::byte(fault->offset)), fault->cause));
  }
  throw Error(fmt::format("{}: {}", input.name(), cause_and_cure));
}

// A prompt, a comment or Markdown's fence. The readers of other text pass over these themselves.
void pass_over_text_above_json(Input& input, Diagnostics& diagnostics) {
  constexpr int kMostLines = 4;
  const std::string_view head = input.head();
  std::string_view rest = head;
  for (int line = 0; line < kMostLines && !starts_like_json(rest); ++line) take_line(rest);
  if (rest.size() == head.size() || !starts_like_json(rest) || !looks_like_text(head)) return;
  const InputFormat* format = recognise_format(rest);
  if (format == nullptr || format == recognise_format(head)) return;
  std::string above(head.size() - rest.size(), '\0');
  input.read(above);
  std::string_view lines = above;
  diagnostics.report(kPreamble, Place::line(1), excerpt(take_line(lines)));
}

const InputFormat& choose_format(Input& input, const LoadOptions& options) {
  const std::string_view head = input.head();
  if (head.find_first_not_of(" \t\r\n") == kNotFound && head.size() < 4096) {
    refuse(input, "the input is empty; check that the profiler ran and wrote something");
  }
  if (options.format != nullptr) return *options.format;
  if (const InputFormat* format = recognise_format(head)) return *format;

  std::string_view lines = head.substr(std::min(head.find_first_not_of("\r\n"), head.size()));
  const std::string content = looks_like_text(head)
                                  ? "it starts with " + excerpt(take_line(lines))
                                  : "it is binary data, or UTF-16 without a byte-order mark";
  refuse(input, fmt::format("not a profile in a known format: {}; `flamekit formats` lists them, "
                            "and --from names one",
                            content));
}

void refuse_warnings(const Diagnostics& diagnostics) {
  for (const Diagnostic& entry : diagnostics.entries()) {
    if (entry.reason.severity != Severity::note) throw Error(entry.message() + " (--strict)");
  }
}

// A profile without samples is valid, but one from which everything was skipped is not.
void judge(std::string_view format, bool is_empty, bool strict, Diagnostics& diagnostics) {
  for (const Diagnostic& entry : diagnostics.entries()) {
    if (is_empty && entry.reason.severity == Severity::skipped) {
      throw Error(fmt::format("nothing could be read as {}: {}", format, entry.message()));
    }
  }
  diagnostics.remove(kNoSamples);  // a .flame file repeats what its own input was told
  if (is_empty) diagnostics.report(kNoSamples);
  if (strict) refuse_warnings(diagnostics);
}

Input open_input(const std::string& path, const LoadOptions& options) {
  if (is_url(path)) return open_url(path, options.progress, options.limits);
  std::error_code missing;
  if (std::filesystem::is_directory(path, missing)) {
    for (const InputFormat& format : input_formats()) {
      if (format.reader.open_folder == nullptr) continue;
      if (std::optional<Input> input = format.reader.open_folder(path)) return *std::move(input);
    }
    throw Error(path + ": this folder holds no CTF trace or Instruments recording; name a file");
  }
  return Input::open(path, options.progress, options.limits);
}

void check_limits(const Profile& profile, const Limits& limits) {
  for (const Function& function : profile.functions) {
    limits.check_name(profile.strings[function.name]);
    limits.check_name(profile.symbols[function.symbol]);
  }
  if (profile.stacks.size() > limits.depth) limits.check_depth(profile.stacks.greatest_depth());
}

LoadedProfile read_content(Input& input, const LoadOptions& options) {
  Diagnostics diagnostics(input.name());
  pass_over_text_above_json(input, diagnostics);
  const InputFormat& format = choose_format(input, options);
  ProfileBuilder builder(options.reading_needs());
  ReadContext context{input, builder, diagnostics, options.read};
  format.reader.read(context);
  check_limits(builder.profile(), input.limits());
  if (const auto fault = input.fault()) {
    diagnostics.remove(kCutOff);  // one fault, one message
    diagnostics.report(kBrokenStream, Place::byte(fault->offset), fault->cause);
  }
  judge(format.name, builder.profile().is_empty(), options.strict, diagnostics);
  return {std::move(builder).finish(),
          {{input.name(), format.name, input.wrappings()}},
          std::move(diagnostics)};
}

LoadedProfile read_input(Input& input, const LoadOptions& options) {
  try {
    return read_content(input, options);
  } catch (const ContentError& error) {
    const std::optional<uint64_t> offset = error.known_offset();
    throw Error(fmt::format("{}: {}",
                            describe_place(input.name(), offset ? Place::byte(*offset) : Place()),
                            error.what()));
  }
}

LoadedProfile read_path(const std::string& path, const LoadOptions& options) {
  Input input = open_input(path, options);
  return read_input(input, options);
}

LoadedProfile read_paths(const std::vector<std::string>& paths, const LoadOptions& options) {
  if (paths.size() <= 1)
    return read_path(paths.empty() ? std::string(kStandardStream) : paths.front(), options);

  return merge_inputs(paths, options, read_path);
}

bool has_final_names(const Origin& origin) {
  return origin.format.starts_with("folded") || origin.format == "flame" || origin.format == "html";
}

// After the merge, so that each binary is read, and the demangler is run, once for all inputs.
LoadedProfile named_and_filtered(LoadedProfile loaded, const LoadOptions& options) {
  sampling::UnnamedCauses causes;
  if (options.names.style != NameStyle::raw) {
    causes = sampling::symbolize_bare_addresses(loaded.profile, options.read.sampling(),
                                                options.reading_needs());
  }
  NameOptions names = options.names;
  names.demangles_swift = names.style || !std::ranges::all_of(loaded.origins, has_final_names);
  name_frames(loaded.profile, names, options.named_needs(), loaded.diagnostics);
  if (options.explains) {
    Diagnostics explanation(loaded.origins.size() == 1 ? loaded.origins.front().name : "");
    if (!sampling::explains_unnamed_code(loaded.diagnostics)) {
      sampling::explain_unnamed_code(loaded.profile, causes, explanation);
    }
    loaded.diagnostics.append(explanation);
  }
  filter_profile(loaded, options);
  if (options.strict) refuse_warnings(loaded.diagnostics);
  return loaded;
}

}  // namespace

LoadedProfile complete_profile(LoadedProfile loaded, const LoadOptions& options) {
  judge(loaded.origins.front().format, loaded.profile.is_empty(), options.strict,
        loaded.diagnostics);
  return named_and_filtered(std::move(loaded), options);
}

LoadedProfile load_profile(Input& input, const LoadOptions& options) {
  return named_and_filtered(read_input(input, options), options);
}

LoadedProfile load_profile(const std::vector<std::string>& paths, const LoadOptions& options) {
  return named_and_filtered(read_paths(paths, options), options);
}

}  // namespace flamekit
