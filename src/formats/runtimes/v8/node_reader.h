// Reads the nodes of V8's CPU and heap profiles, which are either listed or nested.
#pragma once

#include <string>
#include <vector>

#include "formats/reader.h"
#include "formats/runtimes/v8/node_tree.h"
#include "formats/shared/json/json_stream.h"

namespace flamekit::v8 {

class NodeReader {
 public:
  // Gets a node's stack, and its `hitCount` or `selfSize`.
  using WeightSink = std::function<void(StackId stack, Weight weight)>;

  // JavaScript's names are no symbols, so they stay as they are unless the user asked for a style.
  explicit NodeReader(ReadContext& context) : tree_(context), profile_(context.profile) {}

  // An array of nodes that give the ids of their `children` or of their `parent`.
  void read_list(JsonStream& json);

  // A node whose `children` are nodes. With a sink, nothing can refer to a node by its id, so each
  // is passed on and forgotten as soon as its stack is known.
  void read_nested(JsonStream& json, const WeightSink& sink = {});

  NodeTree& tree() { return tree_; }

  // Those that have not been passed on yet.
  void pass_on_weights(const WeightSink& sink);

 private:
  struct SelfWeight {
    NodeId node;
    Weight weight;
  };

  struct CallFrame {
    std::string name;
    std::string url;
    uint32_t line = 0;
  };

  struct OpenNode {
    NodeId id;
    bool are_callers_known;
    CallFrame frame;
    bool has_call_frame = false;
    bool is_among_children = false;
    bool is_defined = false;  // as `frame` now is
  };

  static void read_frame_member(JsonReader& json, std::string_view key, int first_line,
                                CallFrame& frame);
  static void read_call_frame(JsonReader& json, CallFrame& frame);

  void read_listed_node(JsonReader& json);
  void define(OpenNode& node);
  void read_nested_member(JsonReader& json, OpenNode& node, bool keeps_ids);
  void define(NodeId node, const CallFrame& frame);

  NodeTree tree_;
  ProfileBuilder& profile_;
  std::vector<SelfWeight> self_weights_;
};

// A line's number, or 0 where V8 does not know it. `first_line` is what the file counts from.
uint32_t read_line_number(JsonReader& json, int first_line);

}  // namespace flamekit::v8
