// Declares a command's options and parses its arguments. CLI11 does the work; it stays behind this
// one file because each file that includes it takes many seconds to compile.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "console/option_info.h"

namespace CLI {  // NOLINT(readability-identifier-naming): CLI11's own
class App;
}

namespace flamekit {

using Arguments = std::vector<std::string>;  // without the program's name

class CommandLine {
 public:
  // `introduction` opens the help.
  CommandLine(const std::string& program, const std::string& introduction);
  ~CommandLine();

  // Keeps `--help` to these options, whose names have spaces between; `--help-all` has them all.
  void feature(std::string_view names);

  // Makes `parse` return false at once, so that running a command only declares its options.
  void only_declare() { only_declares_ = true; }
  const std::vector<OptionInfo>& options() const { return options_; }

  // The heading, in the help, of the options declared from now on.
  void section(const std::string& title) { section_ = title; }

  // `names` is like "-o,--output". A handler may throw UsageError.
  void flag(const std::string& names, const std::string& help, std::function<void()> handler);
  void flag(const std::string& names, const std::string& help, bool& target);

  // A flag that may have one of the words after `=`. Without, the handler gets the first.
  void flag(const std::string& names, const std::string& help, const Arguments& words,
            std::function<void(const std::string&)> handler);

  void option(const std::string& names, const std::string& value_name, const std::string& help,
              std::function<void(const std::string&)> handler);
  void option(const std::string& names, const std::string& value_name, const std::string& help,
              std::string& target);
  void number(const std::string& names, const std::string& help, std::pair<double, double> range,
              std::function<void(double)> handler);
  void percentage(const std::string& names, const std::string& help, double& fraction);
  void duration(const std::string& names, const std::string& help,
                std::optional<std::chrono::milliseconds>& target);
  void list(const std::string& names, const std::string& value_name, const std::string& help,
            Arguments& target);
  void operands(const std::string& name, const std::string& help, Arguments& target);

  // What to say of options that the command lacks. Their names have spaces between.
  void advise(std::string_view names, const std::string& advice);

  // Values for a shell to offer for the last option.
  void suggest(std::vector<std::string> values) { options_.back().values = std::move(values); }

  template <class Value, class Target>
  void choice(const std::string& names, const std::string& help,
              const std::vector<std::pair<std::string, Value>>& choices, Target& target) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& entry : choices) words.push_back(entry.first);
    choose(names, help, words,
           [&target, choices](size_t index) { target = choices[index].second; });
  }

  // As Perl's Getopt::Long does, accept `-title`, `--TITLE` and any unique prefix such as `--tit`.
  void accept_perl_spellings() { accepts_perl_spellings_ = true; }

  // Runs the handlers in the order of the arguments. Returns false if it printed the help instead.
  [[nodiscard]] bool parse(Arguments arguments);

  // Whether the arguments had the option. False for one that the command lacks.
  bool has(std::string_view name) const;

  // Of the flags and the options with one value that are declared in these sections, in order.
  std::vector<GivenArgument> given_in(std::initializer_list<std::string_view> sections) const;

 private:
  void choose(const std::string& names, const std::string& help,
              const std::vector<std::string>& words, std::function<void(size_t)> handler);
  void note_option(const std::string& names, const std::string& value_name,
                   const std::string& help);
  void respell(Arguments& arguments) const;
  std::string advice_on(std::string_view unknown_option) const;
  std::string help(bool is_whole) const;

  std::unique_ptr<CLI::App> app_;
  std::string section_ = kFirstSection;
  std::vector<OptionInfo> options_;
  std::vector<std::pair<size_t, std::optional<std::string>>> given_;  // by place in `options_`
  std::string featured_;
  std::vector<std::pair<std::string, std::string>> advice_;  // by an option's name
  bool only_declares_ = false;
  bool accepts_perl_spellings_ = false;
};

// Throws UsageError, naming what `text` was given to.
std::chrono::milliseconds read_duration(std::string_view taker, std::string_view text);

}  // namespace flamekit
