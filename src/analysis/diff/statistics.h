// Tests of whether two measurements differ by more than chance. docs/diff.md gives the method.
#pragma once

#include <span>
#include <vector>

namespace flamekit {

// The chance of any false alarm in one comparison, however many functions it has.
inline constexpr double kFalseAlarmRate = 0.03;

// Two-sided p-values.

// Of `before + after` samples, each was expected after with the chance `after_share`.
double p_of_counts(double before, double after, double after_share);

// Each side's count is the same share of that side's samples.
double p_of_proportions(double before, double before_samples, double after, double after_samples);

double p_of_student(double t, double degrees_of_freedom);

// Of Student's t for the mean of so many values. It holds however often it is looked at while they
// come in, and whenever they stop.
double p_at_any_time(double t, double values);

struct Hypothesis {
  double p = 1;
  double least_p = 0;  // what it would be if all its samples were on one side
};

// Holm's method, over only the hypotheses that have enough samples to pass at all (Tarone's rule).
std::vector<bool> find_significant(std::span<const Hypothesis> hypotheses,
                                   double rate = kFalseAlarmRate);

}  // namespace flamekit
