#include "cli/pushing/spool.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/text.h"
#include "io/folder_entries.h"
#include "io/named_file.h"
#include "io/output.h"
#include "render/captions.h"

namespace flamekit::cli {
namespace {

namespace fs = std::filesystem;

// A name is `SECONDS.MICROSECONDS-PID-SERVER.otlp`, and then the encoding.
std::optional<time_t> time_in_name(const fs::path& path) {
  const std::string name = path.filename();
  std::string_view rest = name;
  return contains(name, ".otlp") ? parse_integer<uint32_t>(take_until(rest, '.')) : std::nullopt;
}

// Headers count as a part of the server, since they often pick the tenant.
std::string name_ending_for(const Server& server) {
  const std::string identity = fmt::format("{} {}", server.target.url, server.target.headers);
  return fmt::format("-{:016x}.otlp{}{}", hash_text(identity), server.takes_json ? ".json" : "",
                     server.takes_gzip ? ".gz" : "");
}

bool make_folders(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  return !error && access(folder.c_str(), W_OK) == 0;
}

// A service's user may have no home that it can write to.
fs::path usual_parent() {
  fs::path state = environment("XDG_STATE_HOME");
  const fs::path home = environment("HOME");
  if (state.is_absolute() && make_folders(state)) return state;
  if (home.is_absolute() && make_folders(home / ".local/state")) return home / ".local/state";
  return temporary_folder();
}

fs::path make_private_folder(const fs::path& parent) {
  make_folders(parent);
  fs::path folder = fs::absolute(parent) / fmt::format("flamekit-spool-{}", geteuid());
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST)
    throw_system_error(folder.string(), "create");
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid() || (status.st_mode & (S_IRWXG | S_IRWXO)) != 0) {
    throw Error(folder.string() +
                ": the spool is not a folder that only you can use; remove it, or pass --spool");
  }
  return folder;
}

}  // namespace

std::string SpooledProfile::description() const {
  return fmt::format("the interval that ended at {:%F %T} UTC ({})",
                     fmt::gmtime(time_in_name(path).value_or(0)), describe_bytes(bytes));
}

Spool::Spool(const SpoolOptions& options, const Server& server)
    : folder_(
          make_private_folder(options.parent.empty() ? usual_parent() : fs::path(options.parent))),
      most_bytes_(options.most_bytes),
      name_ending_(name_ending_for(server)) {}

void Spool::add(std::string_view body) const {
  make_private_folder(folder_.parent_path());  // a cleaner may have removed it
  const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
                       std::chrono::system_clock::now().time_since_epoch())
                       .count();
  Output file(open_file_sink(folder_ / fmt::format("{:010}.{:06}-{}{}", now / 1'000'000,
                                                   now % 1'000'000, getpid(), name_ending_)));
  file.write(body);
  file.finish();
}

std::vector<SpooledProfile> Spool::list() const {
  std::vector<SpooledProfile> profiles;
  std::error_code gone;
  for (const fs::directory_entry& entry : entries_in(folder_)) {
    const uint64_t bytes = entry.file_size(gone);
    if (gone || !time_in_name(entry.path())) continue;
    profiles.push_back({entry.path(), bytes, entry.path().native().ends_with(name_ending_)});
  }
  return profiles;
}

std::optional<File> Spool::claim(const SpooledProfile& profile) {
  std::optional<File> file = open_named_file(profile.path);
  // A file system without locks only risks that two runs send one profile.
  if (!file || (flock(file->descriptor(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK))
    return std::nullopt;
  return access(profile.path.c_str(), F_OK) == 0 ? std::move(file) : std::nullopt;
}

std::vector<SpooledProfile> Spool::trim() const {
  const std::vector<SpooledProfile> profiles = list();
  uint64_t bytes = 0;
  for (const SpooledProfile& profile : profiles) bytes += profile.bytes;
  std::vector<SpooledProfile> dropped;
  for (const SpooledProfile& oldest : profiles) {
    if (bytes <= most_bytes_) break;
    const std::optional<File> lock = claim(oldest);
    if (!lock || unlink(oldest.path.c_str()) != 0) continue;
    bytes -= oldest.bytes;
    dropped.push_back(oldest);
  }
  return dropped;
}

}  // namespace flamekit::cli
