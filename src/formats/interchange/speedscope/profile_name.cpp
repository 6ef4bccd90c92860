#include "formats/interchange/speedscope/profile_name.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit::speedscope {
namespace {

std::string name_with_id(std::string_view name, std::string_view noun, int64_t id) {
  if (id == kUnknownTaskId) return std::string(name);
  return fmt::format("{}{}({} {})", name, name.empty() ? "" : " ", noun, id);
}

// Takes `name (pid 12)` off `text`, if `mark` is `(pid `.
bool take_name_and_id(std::string_view& text, std::string_view mark, std::string_view& name,
                      int64_t& id) {
  const size_t start = text.find(mark);
  if (start == kNotFound) return false;
  std::string_view rest = text.substr(start + mark.size());
  const std::optional<int64_t> number = parse_integer<int64_t>(take_until(rest, ')'));
  if (!number || !(rest.empty() || take_prefix(rest, ", "))) return false;
  name = trim_right(text.substr(0, start));
  id = *number;
  text = rest;
  return true;
}

std::optional<int64_t> take_id(std::string_view& text) {
  return parse_decimal_or_hex<int64_t>(take_until(text, ' '));
}

std::optional<ThreadInfo> parse_py_spy_name(std::string_view text) {
  const std::optional<int64_t> pid = take_prefix(text, "Process ") ? take_id(text) : kUnknownTaskId;
  const std::optional<int64_t> tid = take_prefix(text, "Thread ") ? take_id(text) : std::nullopt;
  if (!pid || !tid || !take_prefix(text, "\"") || !take_suffix(text, "\"")) return std::nullopt;
  return ThreadInfo{.name = text, .pid = *pid, .tid = *tid};
}

}  // namespace

std::string profile_name(const ThreadInfo& thread) {
  const int64_t tid = thread.kind == TrackKind::thread ? thread.tid : kUnknownTaskId;
  const std::string process = name_with_id(thread.process_name, "pid", thread.pid);
  const std::string own = name_with_id(thread.name, "tid", tid);
  return process + (process.empty() || own.empty() ? "" : ", ") + own;
}

ThreadInfo parse_profile_name(std::string_view name) {
  if (const std::optional<ThreadInfo> thread = parse_py_spy_name(name)) return *thread;
  ThreadInfo thread;
  take_name_and_id(name, "(pid ", thread.process_name, thread.pid);
  if (!take_name_and_id(name, "(tid ", thread.name, thread.tid)) thread.name = name;
  return thread;
}

}  // namespace flamekit::speedscope
