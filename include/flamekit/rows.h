// The samples and spans of a profile, one by one. Times are in nanoseconds.
#pragma once

#include "flamekit/list.h"
#include "flamekit/weight.h"

#pragma GCC visibility push(default)

namespace flamekit::api {

// What the input does not say is empty.
struct Profile::Thread {
  std::string_view name;
  std::string_view process;
  std::optional<int64_t> pid;
  std::optional<int64_t> tid;
  bool is_async = false;  // a lane of work that belongs to no thread
};

// A label of pprof's, or an argument of a span. A key may come several times on one row.
struct Profile::Label {
  std::string_view key;
  std::string_view value;
  std::string_view unit{};
  bool is_number = false;
};

struct Profile::StackFrame : Frame {
  std::string_view symbol;  // as the profiler gave it, or else the name
  uint64_t address = 0;
  bool is_inlined = false;
  bool is_kernel = false;
  bool is_jit = false;
};

// A sample, or a span, an instant or an allocation, which are weighed as samples are.
class Profile::Row {
 public:
  enum class Kind : uint8_t { sample, span, instant, allocation };

  Kind kind() const;
  std::string_view metric() const;
  Weight weight() const;  // of a span, its self time
  Thread thread() const;
  std::string_view input() const;  // the name of the one that it came from
  std::optional<int64_t> time() const;
  std::optional<int64_t> end_time() const;  // of a span, or of an allocation that was freed
  std::vector<Label> labels() const;

  // Of the leaf. Empty if there is no stack.
  std::string_view name() const;

  // Root first, and without the thread. A span's is the spans around it, and then itself.
  std::vector<StackFrame> stack() const;

  // Rows of one list that have the same number have the same stack.
  uint32_t stack_id() const;

 private:
  friend class Builder;
  friend class Profile;
  friend class Span;
  template <class>
  friend class List;
  struct Source;

  Row() = default;

  std::shared_ptr<const Source> source_;
  size_t index_ = 0;
};

// Its metric is its kind: "time" on a thread, "async-time", "summary-time" or "marker-time".
class Profile::Span : public Row {
 public:
  std::string_view category() const;
  int64_t start() const;
  int64_t duration() const;
  bool is_unfinished() const;  // it never ended, so its duration is a guess

  // Among the spans of its list. An outermost one has depth 0.
  std::optional<Span> parent() const;
  uint32_t depth() const;

 private:
  friend class Profile;
  template <class>
  friend class List;

  Span() = default;
};

}  // namespace flamekit::api

#pragma GCC visibility pop
