#include "pipeline/querying.h"

#include "analysis/view.h"
#include "query/result_profile.h"

namespace flamekit {
namespace {

constexpr Reason kNothingSelected{Severity::warning, "nothing-selected",
                                  "the statement gives no rows with a weight", ""};

}  // namespace

query::Subject subject_of(const Profile& profile, std::span<const Origin> origins,
                          const std::string& metric) {
  return {profile, origins, choose_metric(profile, {metric}), !metric.empty(), !metric.empty()};
}

LoadedProfile select_profile(query::Subject subject, const Diagnostics& diagnostics,
                             const query::Script& script, Needs needs) {
  subject.narrows_samples |= !query::Database::survey(script).mentions.has("sample", "metric");
  query::Database database(subject);
  query::Statement statement = database.prepare_last(script);
  LoadedProfile result{.origins = {subject.origins.begin(), subject.origins.end()},
                       .diagnostics = diagnostics,
                       .is_result_of_query = true};
  result.profile = as_profile(database, statement, needs, result.diagnostics);
  result.diagnostics.append(database.remarks_on(statement));
  if (result.profile.is_empty()) result.diagnostics.report(kNothingSelected);
  return result;
}

Needs needs_of_selecting(const query::Script& script) {
  const query::Survey survey = query::Database::survey(script);
  query::check_is_profile(survey.last_columns);
  return survey.mentions.needs();
}

}  // namespace flamekit
