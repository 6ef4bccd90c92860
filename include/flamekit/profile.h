// A profile: read it, filter it, and write or render it.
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
  std::string names{};                // "raw", "full", "tidy" or "short"
  bool mono_names = false;            // read Mono's AOT symbols even where no module shows Mono
  std::string kallsyms{};             // a copy of the profiled machine's /proc/kallsyms
  bool debuginfod = false;            // fetch what is missing from DEBUGINFOD_URLS
  std::string metric{};               // the one that several inputs must share
};

// The command line's filters. Patterns are regular expressions in RE2's syntax.
struct Filter {
  std::vector<std::string> focus{};       // keep the stacks that have a frame for each of these
  std::vector<std::string> ignore{};      // drop those that have a frame for any
  std::vector<std::string> threads{};     // keep these, by name or by id
  std::vector<std::string> hide{};        // remove frames; their callers get the cost
  std::vector<std::string> show_from{};   // start each stack at such a frame
  std::vector<std::string> prune_from{};  // end it there
  std::string time{};                     // such as "1.5s..3s"

  std::vector<std::string> processes{};  // keep these, by name or by id
  std::vector<std::string> labels{};     // keep the rows that have each "KEY=PATTERN"
  bool no_idle = false;                  // drop the stacks that end in waiting
  std::string born{};                    // keep the allocations that were made in this range,
  std::string freed{};                   // were freed in this one, or "never",
  std::string lived{};                   // and lived so long

  std::vector<std::string> rename{};  // each "PATTERN=TEXT"
  bool collapse_recursion = false;
  bool no_inline = false;
  bool no_kernel = false;
  bool merge_pools = false;   // name worker-1 and worker-2 alike
  std::string root_label{};   // put this label's value under each stack
  std::string granularity{};  // "function", "line", "file" or "module"
};

struct WriteOptions {
  std::string metric{};  // empty: the profile's default
  std::string title{};   // of a picture or a page
  bool reverse = false;  // merge stacks from the leaf
  std::string by{};      // the root frames: "none", "name", "process" or "thread"
  std::string zoom{};    // show only what starts with these frames, as in "main;parse"
};

struct Rendering {
  std::string bytes;
  std::vector<Message> messages;  // what the format could not carry
};

// Never changes once it is made, so it is cheap to copy and safe to share among threads. It holds
// all that its input did, so its memory grows with the number of samples.
class Profile {
 public:
  // The headers beside this one define these. They are members so that they cannot clash with a
  // name in a program that says `using namespace flamekit::api`.
  class Weight;
  struct Cost;
  template <class Item>
  class List;
  struct Thread;
  struct Label;
  struct StackFrame;
  class Row;
  class Span;
  struct TreeOptions;
  class Node;
  struct DiffOptions;
  class Diff;
  struct QueryOptions;
  struct Table;

  // Files, folders or URLs. Several are merged.
  static Profile read(const std::vector<std::string>& paths, const ReadOptions& options = {});
  static Profile parse(std::string bytes, const ReadOptions& options = {});

  // What was skipped or noticed in reading and filtering.
  std::vector<Message> messages() const;

  // The default one first.
  std::vector<Metric> metrics() const;

  // Those that cost anything, by falling self cost.
  std::vector<Function> functions(const std::string& metric = {}) const;

  // The same, but exact. Here and below, no metric is the default one.
  Weight total(const std::string& metric = {}) const;
  std::vector<Cost> costs(const std::string& metric = {}) const;

  // Every row that has the metric, so that the weights add up to its total.
  List<Row> samples(const std::string& metric = {}) const;

  // The spans of all kinds. Those of a thread are together, each before those inside it. A filter
  // given here keeps or drops whole spans. Most filters make `filtered` cut spans into stretches of
  // self time instead, and asking its result for spans is an Error.
  List<Span> spans(const Filter& filter = {}) const;

  // The root, and then each node before those under it, heaviest first.
  List<Node> call_tree() const;
  List<Node> call_tree(const TreeOptions& options) const;

  // The result of the last of these statements. The others may make views and tables for it.
  Table query(std::string_view sql) const;
  Table query(std::string_view sql, const QueryOptions& options) const;

  // The same as a profile, which takes the columns `stack` and `weight`.
  Profile selected(std::string_view sql) const;
  Profile selected(std::string_view sql, const QueryOptions& options) const;

  // Each profile is one run. Filter them alike first, to compare only a part.
  static Diff diff(const std::vector<Profile>& before, const std::vector<Profile>& after);
  static Diff diff(const std::vector<Profile>& before, const std::vector<Profile>& after,
                   const DiffOptions& options);

  // Compares the range of time `base` with that in the filter, whose other fields apply to both.
  Diff diff_times(const std::string& base, const Filter& filter) const;
  Diff diff_times(const std::string& base, const Filter& filter, const DiffOptions& options) const;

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

struct Frame {
  std::string_view name;
  std::string_view module{};
  std::string_view file{};
  uint32_t line = 0;
};

}  // namespace flamekit::api

#pragma GCC visibility pop
