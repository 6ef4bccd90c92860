// The merged stacks of a profile, as a flame graph shows them.
#pragma once

#include "flamekit/list.h"
#include "flamekit/weight.h"

#pragma GCC visibility push(default)

namespace flamekit::api {

struct Profile::TreeOptions {
  std::string metric{};  // empty: the profile's default
  bool reverse = false;  // merge stacks from the leaf; the first level then has all the self cost
  std::string by{};      // the root frames: "none", "name", "process" or "thread"
  std::string zoom{};    // only what starts with these frames, as in "main;parse"
};

// One path through the calls. The root stands for everything, and has depth 0 and no name.
class Profile::Node {
 public:
  std::string_view name() const;
  std::string_view module() const;
  Weight self() const;
  Weight total() const;
  uint32_t depth() const;
  std::optional<Node> parent() const;
  std::vector<Node> children() const;  // heaviest first

 private:
  friend class Profile;
  template <class>
  friend class List;
  struct Source;

  Node() = default;
  Node at(size_t index) const;

  std::shared_ptr<const Source> source_;
  size_t index_ = 0;
};

}  // namespace flamekit::api

#pragma GCC visibility pop
