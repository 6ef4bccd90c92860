// Typed 32-bit handles, and vectors that only the matching handle can index.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace flamekit {

// An id is an enum without enumerators: it compares and hashes, but never mixes with another kind.
template <class T>
concept Id = std::is_enum_v<T> && std::is_same_v<std::underlying_type_t<T>, uint32_t>;

template <Id I>
constexpr uint32_t index_of(I id) {
  return static_cast<uint32_t>(id);
}

template <Id I>
constexpr I id_at(size_t index) {
  return static_cast<I>(index);
}

// Stands for "none" where an optional would double the size of a column.
template <Id I>
inline constexpr I kNo = static_cast<I>(UINT32_MAX);

template <Id I, class T, class Allocator = std::allocator<T>>
class IdVector {
 public:
  using IdType = I;

  IdVector() = default;
  explicit IdVector(size_t size, const T& value = T()) : items_(size, value) {}

  I add(T item) {
    items_.push_back(std::move(item));
    return id_at<I>(items_.size() - 1);
  }

  T& operator[](I id) { return items_[index_of(id)]; }
  const T& operator[](I id) const { return items_[index_of(id)]; }

  void reserve(size_t capacity) { items_.reserve(capacity); }
  void resize(size_t size) { items_.resize(size); }
  size_t capacity() const { return items_.capacity(); }
  size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }

 private:
  std::vector<T, Allocator> items_;
};

template <Id I>
class IdRange {
 public:
  struct Iterator {
    size_t index;

    I operator*() const { return id_at<I>(index); }
    void operator++() { ++index; }
    bool operator==(const Iterator&) const = default;
  };

  explicit IdRange(size_t size) : size_(size) {}
  Iterator begin() const { return {0}; }
  Iterator end() const { return {size_}; }

 private:
  size_t size_;
};

// Every id of a table, in order, for a range-based loop.
template <class Table>
IdRange<typename Table::IdType> ids_of(const Table& table) {
  return IdRange<typename Table::IdType>(table.size());
}

}  // namespace flamekit
