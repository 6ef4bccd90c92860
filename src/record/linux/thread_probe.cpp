#include "record/linux/thread_probe.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>

#include "base/text.h"

namespace flamekit {
namespace {

template <class Integer>
Integer number_in(std::string_view word) {
  return parse_decimal_or_hex<Integer>(word).value_or(0);
}

}  // namespace

// The files stay open, as finding one takes longer than reading it.
std::string_view ThreadProbe::read(File& file, const char* name) {
  if (file.descriptor() < 0) {
    const std::string path = fmt::format("/proc/{}/task/{}/{}", task_.pid, task_.tid, name);
    file = File(open(path.c_str(), O_RDONLY | O_CLOEXEC), name);
  }
  // Only a list of children can be longer, and the kernel gives that a page at a time.
  std::array<char, 2048> block;
  text_.clear();
  ssize_t count = 0;
  do {
    count = pread(file.descriptor(), block.data(), block.size(), static_cast<off_t>(text_.size()));
    if (count > 0) text_.append(block.data(), static_cast<size_t>(count));
  } while (count == std::ssize(block));
  if (text_.ends_with('\n')) text_.pop_back();
  return text_;
}

Schedule ThreadProbe::schedule() {
  std::string_view fields = read(schedule_, "schedstat");
  return {number_in<Nanoseconds>(take_word(fields)), number_in<Nanoseconds>(take_word(fields)),
          number_in<uint64_t>(take_word(fields))};
}

// `TID (NAME) STATE …`, where the name may hold anything. The fields are numbered as in proc(5).
std::optional<ThreadStatus> ThreadProbe::status() {
  std::string_view rest = read(status_, "stat");
  take_until(rest, '(');
  const size_t name_end = rest.rfind(')');
  if (name_end == std::string_view::npos) return std::nullopt;
  const std::string_view name = rest.substr(0, name_end);
  rest.remove_prefix(name_end + 1);
  std::array<std::string_view, 40> fields;
  for (size_t number = 3; number < fields.size(); ++number) fields[number] = take_word(rest);
  if (fields[3].empty()) return std::nullopt;

  const Nanoseconds tick = 1'000'000'000 / sysconf(_SC_CLK_TCK);
  return ThreadStatus{
      .name = std::string(name),
      .state = fields[3].front(),
      .cpu = number_in<int>(fields[39]),
      .start_ticks = number_in<uint64_t>(fields[22]),
      .parent = number_in<pid_t>(fields[4]),
      .threads = number_in<size_t>(fields[20]),
      .time_of_buried_children =
          (number_in<int64_t>(fields[16]) + number_in<int64_t>(fields[17])) * tick,
      .mapped_bytes = number_in<uint64_t>(fields[23]),
      .program = {number_in<uint64_t>(fields[26]), number_in<uint64_t>(fields[28])}};
}

// `running`, or a system call's number and arguments and then these two. Without a call, it is -1.
std::optional<SleepingPlace> ThreadProbe::sleeping_place() {
  std::string_view fields = read(call_, "syscall");
  SleepingPlace place{.is_in_call = !fields.starts_with("-1 ")};
  place.program_counter = number_in<uint64_t>(take_last_word(fields));
  place.stack_pointer = number_in<uint64_t>(take_last_word(fields));
  return place.stack_pointer != 0 ? std::optional(place) : std::nullopt;
}

std::string_view ThreadProbe::waiting_function() {
  const std::string_view name = read(waiting_, "wchan");
  return name == "0" ? "" : name;
}

std::vector<pid_t> ThreadProbe::children() {
  std::vector<pid_t> pids;
  for (std::string_view rest = read(children_, "children"); !trim(rest).empty();) {
    pids.push_back(number_in<pid_t>(take_word(rest)));
  }
  return pids;
}

}  // namespace flamekit
