#include "core/Statistics.h"
#include "test/Fixtures.h"

#include <numeric>
#include <random>

using namespace warplint::validate;

namespace {

std::vector<double> oneTo(size_t Count) {
  std::vector<double> Values(Count);
  std::iota(Values.rbegin(), Values.rend(), 1);
  return Values;
}

TEST(Median, OfOddAndEvenCounts) {
  EXPECT_EQ(estimateMedian({3, 1, 2}).Median, 2);
  EXPECT_EQ(estimateMedian({4, 1, 2, 3}).Median, 2.5);
  EXPECT_EQ(estimateMedian({7}).Median, 7);
  EXPECT_THROW(estimateMedian({}), std::invalid_argument);
}

TEST(Median, IntervalHasTheRanksOfTheSignTest) {
  const int Ranks[][3] = {{1, 1, 1},       {3, 1, 3},   {8, 1, 8},
                          {9, 2, 8},       {24, 7, 18}, {100, 40, 61},
                          {1000, 469, 532}};
  for (const auto &[Count, Low, High] : Ranks) {
    const Estimate Found = estimateMedian(oneTo(Count));
    EXPECT_EQ(Found.Low, Low) << Count;
    EXPECT_EQ(Found.High, High) << Count;
  }
}

TEST(Median, IgnoresOutliers) {
  std::vector<double> Samples(24, 2);
  Samples[0] = Samples[9] = 1000;
  EXPECT_TRUE(estimateMedian(Samples).isPrecise());
}

TEST(Median, IntervalCoversTheTruthOfSkewedSamples) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
  std::mt19937 Random(1);
  std::lognormal_distribution<double> WithMedianOne;
  int Covered = 0;
  for (int Trial = 0; Trial < 2000; ++Trial) {
    std::vector<double> Samples(36);
    for (double &Sample : Samples)
      Sample = WithMedianOne(Random);
    const Estimate Found = estimateMedian(Samples);
    Covered += Found.Low <= 1 && 1 <= Found.High;
  }
  EXPECT_GE(Covered, 1900);
  EXPECT_LE(Covered, 1980);
}

TEST(Ratio, CancelsSharedDrift) {
  const Estimate Ratio = estimateRatio({3, 6, 30}, {1, 2, 10});
  EXPECT_EQ(Ratio.Low, 3);
  EXPECT_EQ(Ratio.High, 3);
}

TEST(Ratio, RejectsUnpairedAndZeroTimes) {
  EXPECT_THROW(estimateRatio({1, 2}, {1}), std::invalid_argument);
  EXPECT_THROW(estimateRatio({1}, {0}), std::invalid_argument);
}

TEST(Sampling, StopsWhenPreciseOrOutOfBudget) {
  const Estimate Precise{2, 1.99, 2.01};
  const Estimate Noisy{2, 1.99, 2.1};
  EXPECT_FALSE(sampledEnough({Precise}, 12, 60));
  EXPECT_TRUE(sampledEnough({Precise}, 24, 0));
  EXPECT_FALSE(sampledEnough({Precise, Noisy}, 24, 0));
  EXPECT_TRUE(sampledEnough({Noisy}, 24, 60));
  EXPECT_TRUE(sampledEnough({Noisy}, 1000, 0));
}

} // namespace
