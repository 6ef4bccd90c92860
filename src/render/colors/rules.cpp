#include "render/colors/rules.h"

#include <fmt/format.h>

#include "base/error.h"
#include "base/text.h"

namespace flamekit {
namespace {

struct Palette {
  std::string_view name;
  std::string_view rules;
};

// Every ramp is a palette too.
constexpr Palette kPalettes[] = {
    {"wakeup", "* = aqua"},
    {"chain", R"(
        kind:waker = aqua
        * = blue)"},
    {"java", R"(
        kind:inlined = aqua
        kind:jit = green
        name:^L?(java|javax|jdk|net|org|com|io|sun)/ = green
        name:::: = green
        name::: = yellow
        kind:kernel = orange
        * = red)"},
    {"js", R"(
        kind:jit & name:/ = green
        kind:jit = aqua
        name::: = yellow
        name:/.*\.js = green
        name:: = aqua
        name:^[ ]$ = green
        kind:kernel = orange
        * = red)"},
    {"perl", R"(
        name::: = yellow
        name:Perl|\.pl = green
        kind:kernel = orange
        * = red)"},
    {"bitcoin", R"(
        name:^(boost|leveldb):: = yellow
        module:bitcoin & !kind:inlined = green
        name:_\[b\]$ = green
        kind:kernel = aqua
        * = red)"},
};

constexpr std::string_view kKindNames[] = {"user", "kernel", "jit", "waker", "thread"};
constexpr std::string_view kInlined = "inlined";

std::vector<std::string_view> ramp_names() {
  std::vector<std::string_view> names;
  for (const Ramp& ramp : all_ramps()) names.push_back(ramp.name);
  return names;
}

Paint parse_paint(std::string_view text) {
  if (const Ramp* ramp = find_ramp(text)) return ramp;
  if (const auto color = Color::parse(text)) return *color;
  throw UsageError(fmt::format("unknown colour '{}'; use #rrggbb or one of: {}", text,
                               join(ramp_names(), ", ")));
}

std::string_view kind_name(FrameKind kind) { return kKindNames[static_cast<size_t>(kind)]; }

}  // namespace

bool ColorRules::Condition::holds_for(const Label& label) const {
  const bool matches =
      field == Field::kind
          ? pattern.found_in(kind_name(label.kind)) || (label.inlined && pattern.found_in(kInlined))
          : pattern.found_in(field == Field::name ? label.name : label.module);
  return matches != is_negated;
}

ColorRules::Condition ColorRules::parse_condition(std::string_view text) {
  const bool is_negated = take_prefix(text, "!");
  if (take_prefix(text, "name:")) return {Field::name, Pattern(text), is_negated};
  if (take_prefix(text, "module:")) return {Field::module, Pattern(text), is_negated};
  if (!take_prefix(text, "kind:")) {
    throw UsageError(fmt::format("'{}' does not start with name:, module: or kind:", text));
  }
  const Pattern pattern(fmt::format("^({})$", text));
  const auto is_named = [&](std::string_view name) { return pattern.found_in(name); };
  if (!is_named(kInlined) && std::none_of(std::begin(kKindNames), std::end(kKindNames), is_named)) {
    throw UsageError(fmt::format("unknown kind '{}'; use one of: {}, {}", text,
                                 join(kKindNames, ", "), kInlined));
  }
  return {Field::kind, pattern, is_negated};
}

ColorRules::Rule ColorRules::parse_rule(std::string_view text) {
  const size_t equals = text.rfind('=');
  if (equals == kNotFound) {
    throw UsageError(fmt::format("'{}' has no colour; write a rule like module:libssl=blue", text));
  }
  Rule rule{.paint = parse_paint(trim(text.substr(equals + 1)))};
  for (const std::string_view condition : split(text.substr(0, equals), " & ")) {
    if (trim(condition) != "*") rule.conditions.push_back(parse_condition(trim(condition)));
  }
  return rule;
}

void ColorRules::add(std::string_view text, std::string_view origin) {
  const bool has_lines = contains(text, "\n");
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = trim(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    try {
      rules_.push_back(parse_rule(line));
    } catch (const UsageError& error) {
      throw UsageError(fmt::format("{}{}: {}", origin, has_lines ? fmt::format(":{}", number) : "",
                                   error.what()));
    }
  }
}

void ColorRules::add_palette(std::string_view name) {
  if (const Ramp* ramp = find_ramp(name)) {
    rules_.push_back({.paint = ramp});
    return;
  }
  for (const Palette& palette : kPalettes) {
    if (palette.name == name) return add(palette.rules, name);
  }
  throw UsageError(
      fmt::format("unknown palette '{}'; use one of: {}", name, join(palette_names(), ", ")));
}

std::optional<Paint> ColorRules::find(const Label& label) const {
  for (const Rule& rule : rules_) {
    const auto holds = [&](const Condition& condition) { return condition.holds_for(label); };
    if (std::all_of(rule.conditions.begin(), rule.conditions.end(), holds)) return rule.paint;
  }
  return std::nullopt;
}

std::vector<std::string_view> palette_names() {
  std::vector<std::string_view> names = ramp_names();
  for (const Palette& palette : kPalettes) names.push_back(palette.name);
  return names;
}

}  // namespace flamekit
