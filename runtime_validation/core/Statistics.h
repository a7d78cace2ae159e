// Medians with confidence intervals, and when to stop sampling.

#ifndef WARPLINT_VALIDATION_CORE_STATISTICS_H
#define WARPLINT_VALIDATION_CORE_STATISTICS_H

#include <cstddef>
#include <vector>

namespace warplint::validate {

/// A median and the interval in which the true one lies.
struct Estimate {
  double Median = 0;
  double Low = 0;
  double High = 0;

  /// Whether the interval is within 1% of the median on both sides.
  bool isPrecise() const;
};

/// The 95% interval comes from order statistics, so it assumes no distribution
/// and ignores outliers. Under nine samples it is their whole range.
Estimate estimateMedian(std::vector<double> Samples);

/// Divides pair by pair, which cancels drift that both series share.
Estimate estimateRatio(const std::vector<double> &Numerators,
                       const std::vector<double> &Denominators);

/// Whether \p Rounds samples, which took \p Seconds and gave \p Estimates, are
/// enough: every estimate is precise, or more patience is unlikely to help.
bool sampledEnough(const std::vector<Estimate> &Estimates, size_t Rounds,
                   double Seconds);

} // namespace warplint::validate

#endif // WARPLINT_VALIDATION_CORE_STATISTICS_H
