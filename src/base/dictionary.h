// Gives each distinct value a dense id, in order of first appearance.
#pragma once

#include "base/hash.h"
#include "base/id_index.h"

namespace flamekit {

template <Id I, class T>
class Dictionary {
 public:
  using IdType = I;

  I intern(const T& value) {
    return index_.find_or_add(
        Hash()(value), [&](I id) { return values_[id] == value; },
        [&] { return values_.add(value); });
  }

  // `kNo` if it is not there.
  I find(const T& value) const {
    return index_.find(Hash()(value), [&](I id) { return values_[id] == value; });
  }

  // Lets `edit(id, value)` change every value. Ids stay, even if two values end up equal; the
  // result says whether all are still distinct.
  template <class Edit>
  bool edit_all(Edit edit) {
    index_ = {};
    bool are_distinct = true;
    for (const I edited : ids_of(values_)) {
      T& value = values_[edited];
      edit(edited, value);
      const I first = index_.find_or_add(
          Hash()(value), [&](I id) { return values_[id] == value; }, [&] { return edited; });
      are_distinct = are_distinct && first == edited;
    }
    return are_distinct;
  }

  // Whether an earlier id has the same value, which only `edit_all` and `repeat` can bring about.
  bool is_repeat(I id) const { return first_like(id) != id; }
  I first_like(I id) const { return find(values_[id]); }

  // Gives a value one more id, which `intern` never returns.
  void repeat(I id) { values_.add(T(values_[id])); }

  const T& operator[](I id) const { return values_[id]; }
  size_t size() const { return values_.size(); }
  auto begin() const { return values_.begin(); }
  auto end() const { return values_.end(); }

 private:
  IdVector<I, T> values_;
  IdIndex<I> index_;
};

}  // namespace flamekit
