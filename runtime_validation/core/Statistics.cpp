#include "core/Statistics.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace warplint::validate {
namespace {

constexpr double Precision = 0.01;
constexpr double TailProbability = 0.025;
constexpr size_t MinRounds = 24;
constexpr size_t MaxRounds = 1000;
constexpr double MaxSeconds = 2;

/// How many of \p Count sorted samples lie outside the interval at each end.
/// The number of samples below the true median is binomial with p = 1/2.
size_t outsideInterval(size_t Count) {
  double LogTerm = -std::log(2.0) * Count;
  double Tail = std::exp(LogTerm);
  for (size_t Outside = 0;; ++Outside) {
    LogTerm += std::log(static_cast<double>(Count - Outside) / (Outside + 1));
    Tail += std::exp(LogTerm);
    if (Tail > TailProbability)
      return Outside;
  }
}

} // namespace

bool Estimate::isPrecise() const {
  return std::max(High - Median, Median - Low) <= Precision * Median;
}

Estimate estimateMedian(std::vector<double> Samples) {
  if (Samples.empty())
    throw std::invalid_argument("a median needs at least one sample");
  std::sort(Samples.begin(), Samples.end());
  const size_t Count = Samples.size();
  const size_t Outside = outsideInterval(Count);
  return {(Samples[(Count - 1) / 2] + Samples[Count / 2]) / 2, Samples[Outside],
          Samples[Count - 1 - Outside]};
}

Estimate estimateRatio(const std::vector<double> &Numerators,
                       const std::vector<double> &Denominators) {
  if (Numerators.size() != Denominators.size())
    throw std::invalid_argument("a ratio needs its samples in pairs");
  std::vector<double> Ratios;
  for (size_t I = 0; I < Numerators.size(); ++I) {
    if (!(Denominators[I] > 0))
      throw std::invalid_argument("the timer gave a launch no duration");
    Ratios.push_back(Numerators[I] / Denominators[I]);
  }
  return estimateMedian(std::move(Ratios));
}

bool sampledEnough(const std::vector<Estimate> &Estimates, size_t Rounds,
                   double Seconds) {
  if (Rounds < MinRounds)
    return false;
  return Rounds >= MaxRounds || Seconds >= MaxSeconds ||
         std::all_of(Estimates.begin(), Estimates.end(),
                     [](const Estimate &Each) { return Each.isPrecise(); });
}

} // namespace warplint::validate
