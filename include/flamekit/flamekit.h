// flamekit as a library: read a profile or build one, filter it, and write or render it.
//
// Formats, metrics, filters and their spellings are those of the command line. Every function
// that can fail throws Error. Nothing is printed: what a user should know comes back as Messages.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#pragma GCC visibility push(default)

namespace flamekit::api {

// Such as "0.1.0".
std::string_view version();

// Its message gives the place, the cause and the cure.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Message {
  std::string code;  // stable, for programs
  std::string text;
  bool is_warning = false;  // input is missing from the result, or the result may mislead
};

struct Metric {
  std::string name;
  std::string unit;  // "ns", "bytes", or any plural noun
  double total = 0;
};

struct Function {
  std::string name;
  double self = 0;
  double total = 0;  // with all that it calls; recursion counts once
};

struct ReadOptions {
  std::string format{};               // empty: found from the content
  std::string unit{};                 // of weights whose input names none
  std::string symfs{};                // a folder in which to look first for binaries
  bool strict = false;                // a warning is an Error
  unsigned threads = 0;               // 0: one for each core
  std::vector<std::string> limits{};  // such as "record=1G"
};

// The commonest of the command line's filters. Patterns are regular expressions in RE2's syntax.
struct Filter {
  std::vector<std::string> focus{};       // keep the stacks that have a frame for each of these
  std::vector<std::string> ignore{};      // drop those that have a frame for any
  std::vector<std::string> threads{};     // keep these, by name or by id
  std::vector<std::string> hide{};        // remove frames; their callers get the cost
  std::vector<std::string> show_from{};   // start each stack at such a frame
  std::vector<std::string> prune_from{};  // end it there
  std::string time{};                     // such as "1.5s..3s"
};

struct WriteOptions {
  std::string metric{};  // empty: the profile's default
  std::string title{};   // of a picture or a page
  bool reverse = false;  // merge stacks from the leaf
};

struct Rendering {
  std::string bytes;
  std::vector<Message> messages;  // what the format could not carry
};

// Never changes once it is made, so it is cheap to copy and safe to share among threads. It holds
// all that its input did, so its memory grows with the number of samples.
class Profile {
 public:
  // Files, folders or URLs. Several are merged.
  static Profile read(const std::vector<std::string>& paths, const ReadOptions& options = {});
  static Profile parse(std::string bytes, const ReadOptions& options = {});

  // What was skipped or noticed in reading and filtering.
  std::vector<Message> messages() const;

  // The default one first.
  std::vector<Metric> metrics() const;

  // Those that cost anything, by falling self cost.
  std::vector<Function> functions(const std::string& metric = {}) const;

  Profile filtered(const Filter& filter) const;

  // In the format that the path's extension names. The file appears whole or not at all. Returns
  // what the format could not carry.
  std::vector<Message> write(const std::string& path, const WriteOptions& options = {}) const;

  // `format` is "svg", "html", "folded", "pprof", or any other that is not a folder.
  Rendering render(std::string_view format, const WriteOptions& options = {}) const;

 private:
  friend class Builder;
  struct Content;

  explicit Profile(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

  std::shared_ptr<const Content> content_;
};

// Its text is copied when it is added.
struct Frame {
  std::string_view name;
  std::string_view module{};
  std::string_view file{};
  uint32_t line = 0;
};

struct Sample {
  std::vector<Frame> stack;  // root first
  int64_t weight = 1;
  std::string_view thread{};
  std::optional<int64_t> time{};  // in nanoseconds
};

// Makes a profile of one metric.
class Builder {
 public:
  explicit Builder(std::string_view metric = "samples", std::string_view unit = "samples");
  Builder(Builder&& other) noexcept;
  Builder& operator=(Builder&& other) noexcept;
  ~Builder();

  void add(const Sample& sample);
  Profile finish() &&;

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace flamekit::api

#pragma GCC visibility pop
