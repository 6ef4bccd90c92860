// A table about one function, the state's subject.
#pragma once

#include "terminal/views/list_view.h"

namespace flamekit::terminal {

class SubjectView : public ListView {
 public:
  using ListView::ListView;

  // The subject's own costs.
  Caption caption() override;

 protected:
  // Makes the rows for a subject that the profile has.
  virtual void gather(GroupId subject) = 0;
  virtual void forget() = 0;

  // What tells a row from the others, so that the cursor finds it again among new figures.
  virtual std::string identity_of(size_t row) const = 0;
  virtual size_t first_cursor() const { return hottest_row(); }

  // Explains, and returns true, if it is a difference that has lost this detail.
  bool is_lost_in_difference(Detail detail);

  // What stands in place of the rows, if `gather` has made none.
  void explain(std::string notice) { notice_ = std::move(notice); }

 private:
  std::optional<size_t> update() final;
  std::string notice() final { return notice_; }

  uint64_t edition_ = 0;
  std::string subject_;
  std::string notice_;
};

}  // namespace flamekit::terminal
