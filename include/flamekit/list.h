// A view of the rows or the nodes of a profile.
#pragma once

#include <cstddef>
#include <utility>

#include "flamekit/profile.h"

#pragma GCC visibility push(default)

namespace flamekit::api {

// An item is only a place in the profile, and is made when it is asked for. A list, its iterators
// and its items each keep the profile alive, and the text that they give lasts as long as any does.
template <class Item>
class Profile::List {
 public:
  class Iterator {
   public:
    using value_type = Item;
    using difference_type = std::ptrdiff_t;
    using reference = Item;  // NOLINT(readability-identifier-naming): the standard's, as are these
    using pointer = void;    // NOLINT(readability-identifier-naming)
    using iterator_category = std::input_iterator_tag;   // NOLINT(readability-identifier-naming)
    using iterator_concept = std::forward_iterator_tag;  // NOLINT(readability-identifier-naming)

    Iterator() = default;

    Item operator*() const { return item_; }
    const Item* operator->() const { return &item_; }
    Iterator& operator++() {
      ++item_.index_;
      return *this;
    }
    Iterator operator++(int) {
      Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const { return item_.index_ == other.item_.index_; }

   private:
    friend class List;

    explicit Iterator(Item item) : item_(std::move(item)) {}

    Item item_;
  };

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Iterator begin() const { return Iterator(item_at(0)); }
  Iterator end() const { return Iterator(item_at(size_)); }

  Item operator[](size_t index) const {
    if (index >= size_) throw Error("the list has no item " + std::to_string(index));
    return item_at(index);
  }

 private:
  friend class Profile;

  List(Item first, size_t size) : first_(std::move(first)), size_(size) {}

  Item item_at(size_t index) const {
    Item item = first_;
    item.index_ = index;
    return item;
  }

  Item first_;
  size_t size_;
};

}  // namespace flamekit::api

#pragma GCC visibility pop
