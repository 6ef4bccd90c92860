#include "pipeline/load.h"

#include <fmt/format.h>

#include <filesystem>

#include "base/error.h"
#include "base/text.h"
#include "io/file.h"
#include "io/url.h"
#include "io/zip.h"
#include "pipeline/detection.h"
#include "pipeline/filtering.h"
#include "pipeline/merge_inputs.h"
#include "pipeline/programs.h"
#include "pipeline/zipped_input.h"
#include "sampling/symbolizer/bare_addresses.h"
#include "sampling/symbolizer/disassembler.h"

namespace flamekit {
namespace {

constexpr Reason kBrokenStream{Severity::skipped, "broken-stream", "the input ends early",
                               "what came before was read; copy or download the file again"};
constexpr Reason kNoSamples{Severity::warning, "no-samples", "the profile has no samples",
                            "record for longer, or check that the program was running"};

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

const InputFormat* named_format(Input& input, const LoadOptions& options) {
  if (!options.prefers_folded) return options.format;
  const InputFormat& folded = input_format_named("folded");
  const bool is_both =
      confidence_of(input_format_named("austin"), input.head()) != Confidence::none &&
      folded.reader.fits_every_line(input.head());
  return is_both ? &folded : options.format;
}

LoadedProfile read_content(Input& input, const LoadOptions& options) {
  Diagnostics diagnostics(input.name());
  const FormatChoice choice = choose_format(input, named_format(input, options), diagnostics);
  const InputFormat& format = choice.format;
  ProfileBuilder builder(options.reading_needs());
  ReadContext context{input, builder, diagnostics, options.read};
  format.reader.read(context);
  judge_choice(choice, context);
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

// A service that zips each upload zips a zip again, but no honest file goes deeper than this.
constexpr int kMostZips = 3;

LoadedProfile read_input(Input& input, const LoadOptions& options, int zips = 0) {
  try {
    if (!starts_like_zip(input.head())) return read_content(input, options);
    if (zips == kMostZips) throw ContentError("the zips are nested too deep; unzip them first");
    const auto read_member = [&](Input& member) { return read_input(member, options, zips + 1); };
    const auto read_folder = [&](const std::string& path) {
      Input folder = open_input(path, options);
      return read_member(folder);
    };
    return read_zip(input, options.format, {read_member, read_folder});
  } catch (const ContentError& error) {
    const std::optional<uint64_t> offset = error.known_offset();
    throw Error(fmt::format("{}: {}",
                            describe_place(input.name(), offset ? Place::byte(*offset) : Place()),
                            error.what()));
  }
}

LoadedProfile with_input_on_tracks(LoadedProfile loaded, const LoadOptions& options) {
  if (!options.needs.inputs) return loaded;
  const StringId input = loaded.profile.strings.intern(loaded.origins.front().name);
  loaded.profile.tracks.edit_all([&](TrackId, Track& track) { track.input = input; });
  return loaded;
}

LoadedProfile read_path(const std::string& path, const LoadOptions& options) {
  Input input = open_input(path, options);
  return with_input_on_tracks(read_input(input, options), options);
}

sampling::Platform platform_of(const LoadedProfile& loaded) {
  const std::string_view format = loaded.origins.size() == 1 ? loaded.origins.front().format : "";
  if (starts_with_any(format, {"sample", "spindump", "xctrace", "instruments-"}))
    return sampling::Platform::apple;
  return starts_with_any(format, {"xperf", "wpa-csv", "vs-csv"}) ? sampling::Platform::windows
                                                                 : sampling::Platform::other;
}

// Of an address that is still bare, nobody knows yet whether its binary has a name for it.
bool awaits_explanation(const LoadedProfile& loaded) {
  return !sampling::has_bare_addresses(loaded.profile) &&
         !sampling::explains_unnamed_code(loaded.diagnostics);
}

// After the merge, nothing would show which input lacks names.
LoadedProfile read_one_of_several(const std::string& path, const LoadOptions& options) {
  LoadedProfile input = read_path(path, options);
  if (options.explains && awaits_explanation(input)) {
    sampling::explain_unnamed_code(input.profile, {}, input.diagnostics, platform_of(input));
  }
  return input;
}

LoadedProfile read_paths(const std::vector<std::string>& paths, const LoadOptions& options) {
  if (paths.size() <= 1)
    return read_path(paths.empty() ? std::string(kStandardStream) : paths.front(), options);

  return merge_inputs(paths, options, read_one_of_several);
}

bool has_final_names(const Origin& origin) {
  return origin.format.starts_with("folded") || origin.format == "flame" || origin.format == "html";
}

// After the merge, so that each binary is read, and the demangler is run, once for all inputs.
LoadedProfile named_and_filtered(LoadedProfile loaded, const LoadOptions& options) {
  sampling::UnnamedCauses causes;
  std::vector<std::string> inputs;
  inputs.reserve(loaded.origins.size());
  for (const Origin& origin : loaded.origins) inputs.push_back(origin.name);
  loaded.code = sampling::make_disassembler(inputs, options.read.symbols);
  if (options.names.style != NameStyle::raw) {
    causes = sampling::symbolize_bare_addresses(loaded.profile, inputs, options.read.sampling(),
                                                options.reading_needs(), loaded.diagnostics);
  }
  NameOptions names = options.names;
  names.demangles_swift = names.style || !std::ranges::all_of(loaded.origins, has_final_names);
  name_frames(loaded.profile, names, options.named_needs(), loaded.diagnostics);
  if (options.explains && awaits_explanation(loaded)) {
    Diagnostics explanation(loaded.origins.size() == 1 ? loaded.origins.front().name : "");
    sampling::explain_unnamed_code(loaded.profile, causes, explanation, platform_of(loaded));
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
  return named_and_filtered(with_input_on_tracks(std::move(loaded), options), options);
}

LoadedProfile load_profile(Input& input, const LoadOptions& options) {
  return named_and_filtered(with_input_on_tracks(read_input(input, options), options), options);
}

LoadedProfile load_profile(const std::vector<std::string>& paths, const LoadOptions& options) {
  std::vector<std::string> profiles = paths;
  LoadOptions with_program = options;
  take_program(profiles, with_program);
  const auto shelf = options.keeps_binaries ? sampling::make_binary_shelf() : nullptr;
  with_program.read.symbols.shelf = shelf;
  return named_and_filtered(read_paths(profiles, with_program), with_program);
}

}  // namespace flamekit
