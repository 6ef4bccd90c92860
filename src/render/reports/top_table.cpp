#include "render/reports/top_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "render/captions.h"

namespace flamekit {
namespace {

void point_to_metrics_with_weight(const Profile& profile, Report& report) {
  std::vector<MetricId> metrics = listed_metrics(profile);
  std::erase_if(metrics, [&](MetricId id) { return profile.total(id).is_zero(); });
  if (metrics.empty()) return;
  report.footnotes.push_back("--metric picks one that is not zero: " +
                             join_metric_names(profile, metrics));
}

}  // namespace

TopTable::TopTable(const TopSubject& subject, std::vector<Column> columns)
    : profile(subject.profile),
      metric(choose_metric(profile, subject.view)),
      whole(magnitude_of(profile, metric)),
      report{.unit = profile.metrics[metric].unit, .columns = std::move(columns)} {
  set_headline(subject, describe_total(profile, metric));
  report.facts = {{"metric", {profile.metrics[metric].name}},
                  {"total", {profile.total(metric)}},
                  {"kept_share", {subject.kept_share}}};
  if (whole.is_zero()) point_to_metrics_with_weight(profile, report);
}

void TopTable::set_headline(const TopSubject& subject, const std::string& total) {
  std::vector<std::string> parts{subject.title.empty() ? total : subject.title + ": " + total};
  std::ranges::copy(subject.remarks, std::back_inserter(parts));
  report.preface = {join(parts, kCaptionDot)};
}

void TopTable::add_amount(ReportRow& row, Weight amount, bool may_stand_out) const {
  const double fraction = share(amount, whole);
  Tone tone = may_stand_out && std::abs(fraction) >= kNotableShare ? Tone::strong : Tone::plain;
  if (amount.is_zero()) tone = Tone::faint;
  row.cells.insert(row.cells.end(), {{amount, tone}, {fraction, tone}});
}

ReportRow& TopTable::add_row(Weight self, Weight total) {
  ReportRow& row = report.rows.emplace_back();
  add_amount(row, self);
  add_amount(row, total, false);
  return row;
}

std::string TopTable::describe_costs(const Cost& self, const Cost& total) const {
  return fmt::format("self {}, total {}", describe_part(self.weight, whole, report.unit),
                     describe_part(total.weight, whole, report.unit));
}

void TopTable::say_left_out(size_t all, size_t shown, std::string_view noun) {
  if (shown < all)
    report.footnotes.push_back(fmt::format("{} of {} {}; -n 0 shows all", shown, all, noun));
}

}  // namespace flamekit
