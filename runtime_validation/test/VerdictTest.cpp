#include "core/Verdict.h"
#include "test/Fixtures.h"

#include <cmath>

using namespace warplint::validate;

namespace {

Verdict judgeGrowth(Estimate Flagged, Estimate Fixed) {
  Comparison Measured = timed({0.1, 0.1, 0.1});
  Measured.Claim = Cost::Growth;
  Measured.Flagged.Growth = Flagged;
  Measured.Fixed.Growth = Fixed;
  return judge(Measured);
}

Verdict judgeSavedMiB(const std::vector<double> &Samples) {
  Comparison Measured = timed({0.4, 0.4, 0.4});
  const Estimate Saved = estimateMedian(Samples);
  Measured.Claim = Cost::Memory;
  Measured.SavedBytes = {Saved.Median * MiB, Saved.Low * MiB, Saved.High * MiB};
  return judge(Measured);
}

TEST(Verdict, OfTime) {
  EXPECT_EQ(judge(timed({3, 2, 4})), Verdict::Confirmed);
  EXPECT_EQ(judge(timed({1.05, 0.9, 1.1})), Verdict::NoCost);
  EXPECT_EQ(judge(timed({0.5, 0.4, 0.8})), Verdict::Refuted);
  EXPECT_EQ(judge(timed({2, 1.1, 3})), Verdict::TooNoisy);
  EXPECT_EQ(judge(timed({0.9, 0.7, 1})), Verdict::TooNoisy);
}

TEST(Verdict, OfABugIsThatOnlyTheFlaggedKernelGoesWrong) {
  Comparison Measured;
  Measured.Claim = Cost::Result;
  EXPECT_EQ(judge(Measured), Verdict::NoCost);
  Measured.Symptom = "gave 1 for element 0, where the CPU has 2";
  EXPECT_EQ(judge(Measured), Verdict::Confirmed);
  Measured.Mismatch = "the fixed kernel left 1 of 2 elements unwritten";
  EXPECT_EQ(judge(Measured), Verdict::WrongResult);
}

TEST(Verdict, APreciseRatioOnALimitIsNotNoise) {
  EXPECT_EQ(judge(timed({1.152, 1.148, 1.156})), Verdict::Confirmed);
  EXPECT_EQ(judge(timed({1.148, 1.144, 1.152})), Verdict::NoCost);
}

TEST(Verdict, OfMemoryIgnoresTime) {
  EXPECT_EQ(judgeSavedMiB({792, 792, 792}), Verdict::Confirmed);
  EXPECT_EQ(judgeSavedMiB({0, 0, 0}), Verdict::NoCost);
  EXPECT_EQ(judgeSavedMiB({-132, -132, -132}), Verdict::Refuted);
  EXPECT_EQ(judgeSavedMiB({0, 792, 0}), Verdict::TooNoisy);
}

TEST(Verdict, OfGrowthNeedsAFlatKernelAndAGrowingFix) {
  const Estimate Flat{1, 0.9, 1.1};
  const Estimate Grows{7, 6, 8};
  EXPECT_EQ(judgeGrowth(Flat, Grows), Verdict::Confirmed);
  EXPECT_EQ(judgeGrowth(Grows, Grows), Verdict::Refuted);
  EXPECT_EQ(judgeGrowth(Flat, Flat), Verdict::Refuted);
  EXPECT_EQ(judgeGrowth({1.2, 1, 2}, Grows), Verdict::TooNoisy);
  EXPECT_EQ(judgeGrowth(Flat, {4, 2, 6}), Verdict::TooNoisy);
}

TEST(Verdict, AWrongResultOutweighsAnyTime) {
  EXPECT_EQ(judge(wrong()), Verdict::WrongResult);
}

TEST(Failure, OnlyADefaultWarningMustBeConfirmed) {
  const Comparison Refuted = timed({0.5, 0.5, 0.5});
  EXPECT_FALSE(fails({aCase("a/x.cu"), {timed({2, 2, 2})}}));
  EXPECT_TRUE(fails({aCase("a/x.cu"), {Refuted}}));
  EXPECT_TRUE(fails({aCase("a/x.cu"), {timed({1, 1, 1})}}));
  EXPECT_TRUE(fails({aCase("a/x.cu"), {timed({2, 1, 3})}}));
  EXPECT_FALSE(fails({aCase("a/x.cu", Tier::Pedantic), {Refuted}}));
  EXPECT_FALSE(fails({aSweep(), {Refuted, Refuted}}));
}

TEST(Failure, AWrongResultFailsInEveryTier) {
  EXPECT_TRUE(fails({aCase("a/x.cu", Tier::Silent), {wrong()}}));
  EXPECT_TRUE(fails({aSweep(), {timed({2, 2, 2}), wrong()}}));
}

TEST(Agreement, AllowsOnlyRounding) {
  EXPECT_TRUE(agrees(100.001, 100, true));
  EXPECT_FALSE(agrees(100.1, 100, true));
  EXPECT_FALSE(agrees(NAN, NAN, true));
  EXPECT_FALSE(agrees(1, INFINITY, true));
  EXPECT_TRUE(agrees(1000000, 1000000, false));
  EXPECT_FALSE(agrees(1000001, 1000000, false));
}

} // namespace
