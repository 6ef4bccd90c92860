#include "analysis/flame_layout.h"
#include "api/content.h"
#include "api/options.h"
#include "api/results.h"

namespace flamekit::api {

struct Profile::Node::Source {
  Source(std::shared_ptr<const Content> of, const ViewOptions& view) : content(std::move(of)) {
    TreeShape shape = shape_for(content->shown(), view);
    shape.baseline = shape.counts = std::nullopt;
    tree = CallTree(content->shown(), shape, view.reverse);
    boxes = lay_out_flames(tree, {.order = SiblingOrder::weight});
    if (view.reverse) move_self_to_foot(boxes);

    std::vector<size_t> path;
    for (size_t i = 0; i < boxes.size(); ++i) {
      for (; path.size() > boxes[i].depth; path.pop_back()) links[path.back()].end = i;
      links.push_back({path.empty() ? 0 : path.back(), boxes.size()});
      path.push_back(i);
    }
  }

  struct Links {
    size_t parent;
    size_t end;  // the first box after this one that is not under it
  };

  std::shared_ptr<const Content> content;
  CallTree tree;
  std::vector<FlameBox> boxes;
  std::vector<Links> links;
};

Profile::List<Profile::Node> Profile::call_tree() const { return call_tree({}); }

Profile::List<Profile::Node> Profile::call_tree(const TreeOptions& options) const {
  Node root;
  root.source_ = with_public_errors(
      [&] { return std::make_shared<Node::Source>(content_, view_of(options)); });
  return {root, root.source_->boxes.size()};
}

Profile::Node Profile::Node::at(size_t index) const {
  Node node = *this;
  node.index_ = index;
  return node;
}

std::string_view Profile::Node::name() const {
  if (index_ == 0) return {};
  return source_->tree.labels()[source_->boxes[index_].label].name;
}

std::string_view Profile::Node::module() const {
  if (index_ == 0) return {};
  return source_->tree.labels()[source_->boxes[index_].label].module;
}

Profile::Weight Profile::Node::self() const {
  return to_public(source_->boxes[index_].weight.self);
}

Profile::Weight Profile::Node::total() const {
  return to_public(source_->boxes[index_].weight.total);
}

uint32_t Profile::Node::depth() const { return source_->boxes[index_].depth; }

std::optional<Profile::Node> Profile::Node::parent() const {
  return index_ == 0 ? std::nullopt : std::optional(at(source_->links[index_].parent));
}

std::vector<Profile::Node> Profile::Node::children() const {
  std::vector<Node> children;
  for (size_t child = index_ + 1; child < source_->links[index_].end;
       child = source_->links[child].end) {
    children.push_back(at(child));
  }
  return children;
}

}  // namespace flamekit::api
