#include "core/Json.h"
#include "core/JsonReport.h"
#include "core/TextReport.h"
#include "test/Fixtures.h"

#include <cmath>

using namespace warplint::validate;

namespace {

Results aRun() {
  Comparison Slow = timed({4, 3.9, 4.1});
  Slow.Flagged.Milliseconds = 2;
  Slow.Flagged.LocalBytes = 64;
  Slow.Fixed.Milliseconds = 0.5;
  Results Run;
  Run.Host.Gpu = "Test GPU";
  Run.Host.L2Bytes = 4 * MiB;
  Run.DataBytes = 256 * MiB;
  Run.Outcomes = {{aCase("/src/cases/a/slow.cu"), {Slow}},
                  {aCase("/src/cases/a/fast.cu"), {timed({0.5, 0.5, 0.5})}},
                  {aSweep(), {timed({1, 1, 1}), wrong()}}};
  return Run;
}

TEST(Json, EscapesStrings) {
  EXPECT_EQ(Json::string("a\"b\\c\n").text(), R"("a\"b\\c\u000a")");
}

TEST(Json, WritesOnlyValidNumbers) {
  EXPECT_EQ(Json::real(1.0 / 3).text(), "0.33333");
  EXPECT_EQ(Json::real(NAN).text(), "null");
  EXPECT_EQ(Json::integer(85017493504).text(), "85017493504");
}

TEST(Json, BreaksOnlyLongLines) {
  const std::string Long(80, 'x');
  EXPECT_EQ(Json::object({{"a", Json::array({})}, {"b", Json::null()}}).text(),
            R"({"a": [], "b": null})");
  EXPECT_EQ(Json::array({Json::array({Json::string(Long)})}).text(),
            "[\n [\n  \"" + Long + "\"\n ]\n]");
}

TEST(JsonReport, HoldsVerdictsAndNoPathOfTheBuild) {
  const std::string Text = resultsJson(aRun());
  EXPECT_TRUE(has(Text, R"("version": 1)"));
  EXPECT_TRUE(has(Text, R"("name": "Test GPU")"));
  EXPECT_TRUE(has(Text, R"("source": "cases/a/slow.cu")"));
  EXPECT_TRUE(has(Text, R"("ratio": {"median": 4, "low": 3.9, "high": 4.1})"));
  EXPECT_TRUE(has(Text, R"("verdict": "refuted")"));
  EXPECT_FALSE(has(Text, "/src"));
}

TEST(JsonReport, GivesAWrongResultNoNumbers) {
  Results Run;
  Run.Outcomes = {{aCase("a/x.cu"), {wrong()}}};
  EXPECT_TRUE(has(resultsJson(Run), R"("mismatch": "left 3 elements)"));
  EXPECT_FALSE(has(resultsJson(Run), R"("ratio")"));
}

TEST(TextReport, AlignsATable) {
  const std::string Text = resultsText(aRun());
  EXPECT_TRUE(has(Text, "a/slow         default  confirmed           2.000     "
                        "  0.500     4.00 (3.90-4.10)      local 64 -> 0 B\n"));
  EXPECT_TRUE(has(Text, "sweep/size 16  sweep    wrong result\n"));
  EXPECT_FALSE(has(Text, "L2"));
}

TEST(TextReport, SaysWhatLimitsTheRun) {
  Results Run = aRun();
  Run.DataBytes = MiB;
  Run.NoCounters = "cannot run ncu";
  EXPECT_TRUE(has(resultsText(Run), "fits in the L2 cache"));
  EXPECT_TRUE(has(resultsText(Run), "No sector counts: cannot run ncu"));
}

TEST(TextReport, SummaryNamesEachFailure) {
  EXPECT_EQ(summaryText(aRun().Outcomes),
            "a/fast: refuted\n"
            "sweep/size 16: left 3 elements unwritten\n"
            "1 of 2 default warnings confirmed\n");
}

} // namespace
