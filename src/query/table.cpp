#include "query/table.h"

#include <fmt/format.h>

#include "base/text.h"

namespace flamekit::query {

std::string Table::declaration() const {
  constexpr std::string_view kTypes[] = {" INTEGER PRIMARY KEY", " INTEGER", " NUMERIC", " TEXT",
                                         ""};
  std::vector<std::string> parts;
  parts.reserve(columns.size());
  for (const Column& column : columns) {
    parts.push_back(fmt::format("{}{}", column.name, kTypes[static_cast<size_t>(column.type)]));
  }
  return fmt::format("({})", join(parts, ", "));
}

}  // namespace flamekit::query
