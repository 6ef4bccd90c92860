// A timeline that is too long to hold in memory, and is read from its store when it is written.
//
// Naming, filtering and shaping treat all rows of one stack, track and tags alike. So they work on
// stand-ins, one for each such group, and every stored row then follows its stand-in. A stand-in
// is known by its time, which those steps leave alone. Nothing that goes by times may see them.
#pragma once

#include <functional>
#include <memory>

#include "model/builder.h"

namespace flamekit {

// Each of these gives all of its rows whenever it is called.
using RowVisitor = std::function<void(TableId, const Sample&, std::span<const Weight>)>;
using RowSource = std::function<void(const RowVisitor&)>;
using TableStream = std::function<void(const std::function<void(SampleTable& some_rows)>&)>;

class StoredRows {
 public:
  // `sums` has added up the rows, which are no spans, under its own ids.
  StoredRows(std::unique_ptr<ProfileBuilder> sums, RowSource rows)
      : sums_(std::move(sums)), rows_(std::move(rows)) {}

  Profile stand_ins() const;

  // The rows for what has become of the stand-ins, under its ids. Both must outlive the result.
  TableStream rows_for(const Profile& shaped) const;

 private:
  Nanoseconds first_time() const { return sums_->profile().time_range.value_or(TimeRange()).first; }

  std::unique_ptr<ProfileBuilder> sums_;
  RowSource rows_;
};

}  // namespace flamekit
