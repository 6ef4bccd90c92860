#include "formats/runtimes/v8/node_reader.h"

namespace flamekit::v8 {
namespace {

Weight read_weight(JsonReader& json) {
  const std::optional<Weight> weight = Weight::parse(json.number());
  if (!weight) json.fail("a node's weight is out of range");
  return *weight;
}

}  // namespace

uint32_t read_line_number(JsonReader& json, int first_line) {
  const int64_t line = json.integer();
  return line < first_line || line >= INT32_MAX ? 0 : static_cast<uint32_t>(line - first_line + 1);
}

void NodeReader::read_frame_member(JsonReader& json, std::string_view key, int first_line,
                                   CallFrame& frame) {
  if (json.take_null()) return;
  if (key == "functionName") {
    frame.name = json.string();
  } else if (key == "url") {
    frame.url = json.string();
  } else if (key == "lineNumber") {
    frame.line = read_line_number(json, first_line);
  } else {
    json.skip();
  }
}

void NodeReader::read_call_frame(JsonReader& json, CallFrame& frame) {
  json.object([&](std::string_view key) { read_frame_member(json, key, /*first_line=*/0, frame); });
}

void NodeReader::define(NodeId node, const CallFrame& frame) {
  if (frame.name == "(root)") return tree_.define(node, kNo<FrameId>);
  const std::string_view name = frame.name;
  tree_.define(node, profile_.frame({.name = name.empty() ? "(anonymous)" : name,
                                     .file = frame.url,
                                     .first_line = frame.url.empty() ? 0 : frame.line}));
}

void NodeReader::define(OpenNode& node) {
  if (!std::exchange(node.is_defined, true)) define(node.id, node.frame);
}

void NodeReader::pass_on_weights(const WeightSink& sink) {
  for (const auto& [node, weight] : self_weights_) sink(tree_.stack(node), weight);
  self_weights_.clear();
}

void NodeReader::read_list(JsonStream& json) {
  json.array([&](JsonReader& node) { read_listed_node(node); });
}

void NodeReader::read_listed_node(JsonReader& json) {
  NodeId node = kNo<NodeId>;
  NodeId parent = kNo<NodeId>;
  std::vector<NodeId> children;
  CallFrame frame;
  Weight hits;
  const auto read_id = [&] { return tree_.node(json.integer()); };
  json.object([&](std::string_view key) {
    if (json.take_null()) return;
    if (key == "id") {
      node = read_id();
    } else if (key == "parent") {
      parent = read_id();
    } else if (key == "children") {
      json.array([&] { children.push_back(read_id()); });
    } else if (key == "callFrame") {
      read_call_frame(json, frame);
    } else if (key == "hitCount") {
      hits = read_weight(json);
    }
  });
  if (node == kNo<NodeId>) json.fail("a node has no id");

  define(node, frame);
  if (parent != kNo<NodeId>) tree_.link(parent, node);
  for (const NodeId child : children) tree_.link(node, child);
  if (!hits.is_zero()) self_weights_.push_back({node, hits});
}

void NodeReader::read_nested(JsonStream& json, const WeightSink& sink) {
  json.expect('{', "a node");
  std::vector<OpenNode> open{{tree_.add(), true}};
  while (!open.empty()) {
    OpenNode& node = open.back();
    const bool is_stack_known = node.are_callers_known && node.has_call_frame;
    if (json.take(',')) continue;
    if (node.is_among_children && json.take(']')) {
      node.is_among_children = false;
    } else if (node.is_among_children) {
      json.expect('{', "a node");
      const NodeId child = tree_.add();
      tree_.link(node.id, child);
      open.push_back({child, is_stack_known});
    } else if (json.take('}')) {
      define(node);
      if (sink && is_stack_known) {
        pass_on_weights(sink);
        tree_.forget_from(node.id);
      }
      open.pop_back();
    } else {
      json.read([&](JsonReader& member) { read_nested_member(member, node, !sink); });
    }
  }
}

void NodeReader::read_nested_member(JsonReader& json, OpenNode& node, bool keeps_ids) {
  const std::string_view key = json.key();
  if (key == "children" && json.take('[')) {
    node.is_among_children = true;
    define(node);  // in case the input ends among them
  } else if (key == "callFrame") {
    read_call_frame(json, node.frame);
    node.has_call_frame = true;
    node.is_defined = false;
    define(node);
  } else if (key == "id") {
    const int64_t id = json.integer();
    if (keeps_ids) tree_.set_key(node.id, id);
  } else if (key == "selfSize" || key == "hitCount") {
    const Weight weight = read_weight(json);
    if (!weight.is_zero()) self_weights_.push_back({node.id, weight});
  } else {
    // Before `callFrame`, its members were the node's own, and lines counted from 1.
    read_frame_member(json, key, /*first_line=*/1, node.frame);
    node.is_defined = false;
  }
}

}  // namespace flamekit::v8
