// Rules that colour frames by name, module or kind. The first rule that matches wins.
//
//   name:^leveldb:: = yellow
//   module:bitcoin & !kind:inlined = #7ac074
//   * = red
#pragma once

#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "analysis/call_tree.h"
#include "base/pattern.h"
#include "render/colors/ramps.h"

namespace flamekit {

// One colour, or a range whose shade depends on the name.
using Paint = std::variant<Color, const Ramp*>;

class ColorRules {
 public:
  // One rule on each line; lines that start with `#` are comments. Throws UsageError, naming
  // `origin` and the line.
  void add(std::string_view text, std::string_view origin);

  void add_palette(std::string_view name);

  std::optional<Paint> find(const Label& label) const;

 private:
  enum class Field : uint8_t { name, module, kind };

  struct Condition {
    Field field;
    Pattern pattern;
    bool is_negated;

    bool holds_for(const Label& label) const;
  };

  struct Rule {
    std::vector<Condition> conditions;
    Paint paint;
  };

  static Condition parse_condition(std::string_view text);
  static Rule parse_rule(std::string_view text);

  std::vector<Rule> rules_;
};

std::vector<std::string_view> palette_names();

}  // namespace flamekit
