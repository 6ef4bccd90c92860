#include "api/writing.h"

#include <algorithm>

#include "api/options.h"
#include "api/results.h"
#include "io/folder_sink.h"

namespace flamekit::api {
namespace {

std::vector<Message> write_subject(const Subject& subject, const OutputFormat& format,
                                   const WriteOptions& options, Output output) {
  flamekit::WriteOptions write;
  write.view = view_of({options.metric, options.reverse, options.by, options.zoom});
  write.title = options.title;
  if (!options.title.empty()) write.given.push_back({"the title", Setting::title});
  if (!options.by.empty()) write.given.push_back({"the roots", Setting::roots});
  if (!options.zoom.empty()) write.given.push_back({"the zoom", Setting::zoom});

  LoadedProfile loaded = subject(format, write);
  const Diagnostics known = loaded.diagnostics;
  const Diagnostics all = write_profile(std::move(loaded), format, write, output);
  output.finish();
  std::vector<Diagnostic> added;
  std::ranges::copy_if(all.entries(), std::back_inserter(added),
                       [&](const Diagnostic& entry) { return !known.has(entry.reason); });
  return messages_of(added);
}

}  // namespace

std::vector<Message> write_to_path(const Subject& subject, const std::string& path,
                                   const WriteOptions& options) {
  return with_public_errors([&] {
    const OutputFormat& format = output_format_for_path(path);
    return write_subject(subject, format, options,
                         format.is_own_folder == nullptr
                             ? Output::open(path)
                             : Output(open_folder_sink(path, format.is_own_folder)));
  });
}

Rendering write_to_string(const Subject& subject, std::string_view format,
                          const WriteOptions& options) {
  return with_public_errors([&] {
    Rendering rendering;
    rendering.messages = write_subject(subject, output_format_named(format), options,
                                       Output::to_string(rendering.bytes));
    return rendering;
  });
}

}  // namespace flamekit::api
