#include "record/drivers/driver.h"

#include "base/text.h"
#include "io/named_file.h"
#include "io/process.h"

namespace flamekit {

bool DriverJob::has_printed(std::string_view words) const {
  return contains(read_named_file(standard_output), words) ||
         contains(read_named_file(standard_error), words);
}

CommandWords command_of(std::string_view program, const CommandWords& arguments) {
  const std::optional<std::string> path = find_program(program);
  if (!path) return {};
  CommandWords command{*path};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return command;
}

}  // namespace flamekit
