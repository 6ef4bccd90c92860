#include "pipeline/recorded_run.h"

#include <fmt/format.h>

#include "analysis/diff/measured_total.h"
#include "formats/own/flame/reader.h"

namespace flamekit {

LoadedProfile load_recorded_run(std::string flame_file, const Origin& origin,
                                std::optional<Nanoseconds> total, const LoadOptions& options) {
  LoadedProfile run{.origins = {origin}};
  Input input = Input::from_bytes(std::move(flame_file), origin.name, options.limits);
  ProfileBuilder builder(options.reading_needs());
  ReadContext context{input, builder, run.diagnostics, options.read};
  flame::kReader.read(context);
  run.profile = std::move(builder).finish();
  if (total) run.profile = with_measured_total(std::move(run.profile), options.metric, *total);
  return complete_profile(std::move(run), options);
}

void call_program_alike(Profile& profile, std::string_view program) {
  const std::string unnamed = fmt::format("[{}]", program);
  profile.functions.edit_all([&](FunctionId, Function& function) {
    if (profile.strings[function.name] == unnamed)
      function.name = profile.strings.intern("[program]");
  });
}

}  // namespace flamekit
