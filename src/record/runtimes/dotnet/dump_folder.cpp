#include "record/runtimes/dotnet/dump_folder.h"

#include "base/error.h"
#include "io/folder_entries.h"
#include "record/runtimes/dotnet/settings.h"

namespace flamekit::runtimes::dotnet {

DumpFolder::DumpFolder(Environment& environment) {
  const std::optional<Files> wanted = find_wanted_files(environment);
  if (wanted == Files::none) return;
  if (!find_setting(kStubs, environment))
    environment.set(variable_for(kStubs), wanted ? kEachStub : kNoStubs);
  if (wanted && wanted != Files::map) return;

  const std::string parent =
      find_setting(kFolder, environment).value_or(std::string(kDefaultFolder));
  try {
    folder_.emplace(std::filesystem::absolute(parent));
  } catch (const Error&) {
    return;  // most commands start no .NET, and code without names is reported anyway
  }
  environment.set(variable_for(kFolder), folder_->path().native());
  environment.set(variable_for(kEnabled), value_for(wanted ? Files::map_and_dump : Files::dump));
}

void DumpFolder::release_maps() const {
  if (!folder_) return;
  for (const auto& file : entries_in(folder_->path())) {
    if (file.path().extension() != ".map") continue;
    std::error_code ignored;
    rename(file.path(), folder_->path().parent_path() / file.path().filename(), ignored);
  }
}

}  // namespace flamekit::runtimes::dotnet
