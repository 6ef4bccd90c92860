// Makes JSON of what a program printed without a JSON library.
//
// Ask only after a strict reading has failed. It mends strings that were not escaped, commas that
// are missing or too many, decimal commas, single quotes, and bare words such as `nan`. Where the
// text could as well be two records that were torn, it gives up.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace flamekit {

enum class JsonItem : uint8_t {
  element,  // of an array
  member,   // of an object, with its key
};

struct RepairedJson {
  enum class Outcome : uint8_t { whole, cut_off, hopeless };

  Outcome outcome = Outcome::whole;
  std::string text;       // as far as it came
  size_t input_size = 0;  // of what `text` stands for
};

// Repairs the item that `text` starts with. What follows a string shows where it ends, so an item
// near the end of `text` is cut off unless `is_all` says that no more text will come.
RepairedJson repair_json(std::string_view text, JsonItem item, bool is_all);

}  // namespace flamekit
