// Writes the JSON of a processed profile, whose tables are objects of columns.
#pragma once

#include <functional>

#include "formats/interchange/firefox/layout.h"
#include "formats/shared/json/json_provenance.h"

namespace flamekit::firefox {

// Exact for any whole number of nanoseconds, and for six places more.
inline std::string in_milliseconds(Weight nanoseconds) {
  const Int128 digits = nanoseconds.digits(Weight::kPlaces - kMillisecondShift);
  return Weight::from_digits(digits, Weight::kPlaces).value_or(Weight()).to_string();
}

class ColumnWriter : public JsonWriter {
 public:
  explicit ColumnWriter(Output& output) : output_(output) {}

  // Close it with `end_object`.
  void begin_table(std::string_view name, size_t rows) {
    rows_ = rows;
    key(name).begin_object().key("length").integer(static_cast<int64_t>(rows));
  }

  // `write_cell(row)` writes one value.
  void column(std::string_view name, const std::function<void(size_t)>& write_cell) {
    key(name).begin_array();
    for (size_t row = 0; row < rows_; ++row) {
      write_cell(row);
      drain(*this, output_);
    }
    end_array();
  }

  void constant_column(std::string_view name, std::string_view json) {
    column(name, [&](size_t) { literal(json); });
  }

  void null_if_zero(uint32_t value) { value == 0 ? null() : integer(value); }
  void finish() { output_.write(take() + "\n"); }

 private:
  Output& output_;
  size_t rows_ = 0;
};

}  // namespace flamekit::firefox
