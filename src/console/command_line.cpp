#include "console/command_line.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/error.h"
#include "base/text.h"
#include "console/console.h"
#include "console/help.h"
#include "model/durations.h"

namespace flamekit {
namespace {

std::string_view last_name(const std::string& names) { return split(names, ",").back(); }

// CLI11 takes `[a,b]` for a list, but here it is a file or a command. No argument can hold a NUL.
void shield_brackets(std::string& word) {
  if (word.starts_with('[') && word.ends_with(']')) word += '\0';
}

std::string unshielded(std::string word) {
  std::erase(word, '\0');
  return word;
}

size_t index_among(const Arguments& words, const std::string& word, const std::string& names) {
  const auto found = std::ranges::find(words, word);
  if (found == words.end()) {
    throw UsageError(fmt::format("{} does not take '{}'; use one of: {}", last_name(names), word,
                                 join(words, ", ")));
  }
  return static_cast<size_t>(found - words.begin());
}

}  // namespace

CommandLine::CommandLine(const std::string& program, const std::string& introduction)
    : app_(std::make_unique<CLI::App>(introduction, program)) {
  app_->set_help_flag("-h,--help");
  note_option("-h,--help", "", "Show this help");
  app_->allow_extras();
}

CommandLine::~CommandLine() = default;

void CommandLine::feature(std::string_view names) {
  featured_ = fmt::format(" {} ", names);
  app_->set_help_all_flag("--help-all");
  note_option("--help-all", "", "List every option");
}

void CommandLine::note_option(const std::string& names, const std::string& value_name,
                              const std::string& help) {
  const std::vector<std::string_view> each = split(names, ",");
  options_.push_back({{each.begin(), each.end()}, value_name, help, section_});
}

std::string CommandLine::help(bool is_whole) const {
  const std::string introduction = app_->get_description() + "\n";
  if (is_whole || featured_.empty()) return introduction + list_options(options_);
  std::vector<OptionInfo> shown;
  for (const OptionInfo& option : options_) {
    if (!contains(featured_, fmt::format(" {} ", option.names.back()))) continue;
    shown.push_back(option);
    shown.back().section = kFirstSection;
  }
  return fmt::format("{}{}\n`{} --help-all` lists all {} options.\n", introduction,
                     list_options(shown), app_->get_name(), options_.size());
}

void CommandLine::flag(const std::string& names, const std::string& help,
                       std::function<void()> handler) {
  const auto on_flag = [this, place = options_.size(), handler = std::move(handler)] {
    given_.emplace_back(place, std::nullopt);
    handler();
  };
  app_->add_flag_callback(names, on_flag)->trigger_on_parse();
  note_option(names, "", help);
}

void CommandLine::flag(const std::string& names, const std::string& help, bool& target) {
  flag(names, help, [&target] { target = true; });
}

void CommandLine::flag(const std::string& names, const std::string& help, const Arguments& words,
                       std::function<void(const std::string&)> handler) {
  const auto on_value = [=, handler = std::move(handler)](const std::string& word) {
    handler(words[index_among(words, word, names)]);
  };
  app_->add_flag(fmt::format("{}{{{}}}", names, words.front()))->each(on_value)->trigger_on_parse();
  note_option(names, "", help);
}

void CommandLine::option(const std::string& names, const std::string& value_name,
                         const std::string& help, std::function<void(const std::string&)> handler) {
  const auto on_value = [this, place = options_.size(),
                         handler = std::move(handler)](const CLI::results_t& values) {
    handler(*given_.emplace_back(place, unshielded(values.back())).second);
    return true;
  };
  app_->add_option(names, on_value, help)->type_name(value_name)->trigger_on_parse();
  note_option(names, value_name, help);
}

void CommandLine::option(const std::string& names, const std::string& value_name,
                         const std::string& help, std::string& target) {
  option(names, value_name, help, [&target](const std::string& value) { target = value; });
}

void CommandLine::number(const std::string& names, const std::string& help,
                         std::pair<double, double> range, std::function<void(double)> handler) {
  option(names, "N", help, [names, range, handler = std::move(handler)](const std::string& text) {
    const std::optional<Weight> value = Weight::parse(text);
    if (!value || value->to_double() < range.first || value->to_double() > range.second) {
      throw UsageError(fmt::format("{} takes a number from {} to {}, not '{}'", last_name(names),
                                   range.first, range.second, text));
    }
    handler(value->to_double());
  });
}

void CommandLine::percentage(const std::string& names, const std::string& help, double& fraction) {
  option(names, "N%", help, [names, &fraction](const std::string& text) {
    std::string_view number = text;
    take_suffix(number, "%");
    const std::optional<Weight> value = Weight::parse(number);
    if (!value || value->is_negative()) {
      throw UsageError(
          fmt::format("{} takes a percentage such as 5%, not '{}'", last_name(names), text));
    }
    fraction = value->to_double() / 100;
  });
}

void CommandLine::duration(const std::string& names, const std::string& help,
                           std::optional<std::chrono::milliseconds>& target) {
  option(names, "TIME", help, [names, &target](const std::string& text) {
    target = read_duration(last_name(names), text);
  });
}

void CommandLine::advise(std::string_view names, const std::string& advice) {
  for (const std::string_view name : split(names, " ")) advice_.emplace_back(name, advice);
}

std::string CommandLine::advice_on(std::string_view unknown_option) const {
  // A value may be attached, as in `-c1000` and `--count=1000`.
  const std::string_view name = unknown_option.starts_with("--") ? take_until(unknown_option, '=')
                                                                 : unknown_option.substr(0, 2);
  for (const auto& [known, advice] : advice_) {
    if (known == name) return advice;
  }
  return fmt::format("see {} --help", app_->get_name());
}

void CommandLine::list(const std::string& names, const std::string& value_name,
                       const std::string& help, Arguments& target) {
  const auto on_values = [&target](const CLI::results_t& values) {
    target.clear();
    for (const std::string& value : values) target.push_back(unshielded(value));
    return true;
  };
  app_->add_option(names, on_values, help)
      ->type_name(value_name)
      ->expected(1, -1)
      ->allow_extra_args()
      ->take_all();
  if (names.starts_with('-')) note_option(names, value_name, help);
}

void CommandLine::choose(const std::string& names, const std::string& help,
                         const std::vector<std::string>& words,
                         std::function<void(size_t)> handler) {
  option(names, "WORD", fmt::format("{}: {}", help, join(words, ", ")),
         [=, handler = std::move(handler)](const std::string& word) {
           handler(index_among(words, word, names));
         });
  suggest(words);
}

void CommandLine::operands(const std::string& name, const std::string& help, Arguments& target) {
  list(name, name, help, target);
  app_->get_option(name)->expected(0, -1);
}

void CommandLine::respell(Arguments& arguments) const {
  Arguments respelt;
  for (auto word = arguments.begin(); word != arguments.end(); ++word) {
    std::string_view rest = *word;
    if (rest == "--") {
      respelt.insert(respelt.end(), word, arguments.end());
      break;
    }
    const bool is_option = rest.size() > 1 && (take_prefix(rest, "--") || take_prefix(rest, "-"));
    const bool has_value = contains(rest, "=");
    const std::string typed = to_lower(take_until(rest, '='));
    std::vector<const CLI::Option*> matches =
        std::as_const(*app_).get_options([&](const CLI::Option* option) {
          return is_option && !option->get_lnames().empty() &&
                 option->get_lnames().front().starts_with(typed);
        });
    if (const CLI::Option* exact = is_option ? app_->get_option_no_throw("--" + typed) : nullptr)
      matches = {exact};
    if (matches.size() > 1) {
      std::vector<std::string> names;
      names.reserve(matches.size());
      for (const CLI::Option* match : matches) names.push_back(match->get_name());
      throw UsageError(fmt::format("{} is ambiguous; use one of: {}", *word, join(names, ", ")));
    }
    respelt.push_back(matches.empty() ? *word : matches.front()->get_name());
    if (matches.empty() || matches.front()->get_expected_min() == 0) continue;
    // The value is passed on untouched, even if it starts with a dash.
    if (has_value) {
      respelt.emplace_back(rest);
    } else if (word + 1 != arguments.end()) {
      respelt.push_back(*++word);
    }
  }
  arguments = std::move(respelt);
}

bool CommandLine::has(std::string_view name) const {
  const CLI::Option* option = std::as_const(*app_).get_option_no_throw(std::string(name));
  return option != nullptr && option->count() > 0;
}

std::vector<GivenArgument> CommandLine::given_in(
    std::initializer_list<std::string_view> sections) const {
  std::vector<GivenArgument> arguments;
  for (const auto& [place, value] : given_) {
    if (std::ranges::count(sections, options_[place].section) > 0)
      arguments.push_back({options_[place].names.back(), value});
  }
  return arguments;
}

bool CommandLine::parse(Arguments arguments) {
  if (only_declares_) return false;
  if (accepts_perl_spellings_) respell(arguments);
  for (std::string& word : arguments) shield_brackets(word);
  std::reverse(arguments.begin(), arguments.end());  // CLI11 takes them from the back
  const std::string see_help = fmt::format("see {} --help", app_->get_name());
  try {
    app_->parse(arguments);
  } catch (const CLI::CallForHelp&) {
    print_result(help(/*is_whole=*/false));
    return false;
  } catch (const CLI::CallForAllHelp&) {
    print_result(help(/*is_whole=*/true));
    return false;
  } catch (const CLI::ParseError& error) {
    throw UsageError(fmt::format("{}; {}", error.what(), see_help));
  }
  for (const std::string& extra : app_->remaining()) {
    if (extra == "--") continue;
    throw UsageError(fmt::format("unknown {} '{}'; {}",
                                 extra.starts_with('-') ? "option" : "argument", unshielded(extra),
                                 advice_on(extra)));
  }
  return true;
}

std::chrono::milliseconds read_duration(std::string_view taker, std::string_view text) {
  using namespace std::chrono_literals;
  constexpr std::chrono::hours kLongest(24 * 3650);
  const std::chrono::nanoseconds time(parse_duration(text).value_or(0));
  if (time < 1ms || time > kLongest) {
    throw UsageError(
        fmt::format("{} takes a time such as 30, 500ms, 5m or 1h30m, not '{}'", taker, text));
  }
  return std::chrono::round<std::chrono::milliseconds>(time);
}

}  // namespace flamekit
