// What all the reports of `flamekit top` start from.
#pragma once

#include "analysis/weighed_stacks.h"
#include "render/reports/top.h"

namespace flamekit {

inline Cell text_cell(std::string_view text, Tone tone = Tone::plain) {
  return {std::string(text), tone};
}

struct TopTable {
  TopTable(const TopSubject& subject, std::vector<Column> columns);

  void set_headline(const TopSubject& subject, const std::string& total);

  // An amount and its share. What matters stands out, and what is nothing recedes.
  void add_amount(ReportRow& row, Weight amount, bool may_stand_out = true) const;

  ReportRow& add_row(Weight self, Weight total);
  std::string describe_costs(const Cost& self, const Cost& total) const;
  void say_left_out(size_t all, size_t shown, std::string_view noun);

  const Profile& profile;
  MetricId metric;
  Weight whole;
  Report report;
};

}  // namespace flamekit
