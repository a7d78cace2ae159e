// The names, formulas and verdicts of `record` and `try`.

#include "record/KernelNames.h"
#include "trial/Admission.h"
#include "trial/Tally.h"
#include "gtest/gtest.h"

using namespace warplint;

namespace {

TEST(KernelNames, AreAlikeForTheCompilersAndTheProfiler) {
  for (const char *Name :
       {"void (anonymous namespace)::a::k<4u, true, c10::Half>(float const*)",
        "void <unnamed>::k<(unsigned int)4, (bool)1, Half>(const float *)"}) {
    EXPECT_EQ(plainKernelName(Name), "k");
    EXPECT_EQ(instantiationKey(Name), "k<4,1,Half>");
  }
  EXPECT_EQ(plainKernelName("plain"), "plain");
  EXPECT_EQ(shortKernelName("std::enable_if<true, void>::type a::k<int>(int)"),
            "a::k<int>");
  EXPECT_NE(instantiationKey("void k<-1>()"), instantiationKey("void k<1>()"));
}

TEST(Formulas, GiveAnEditsLaunchFromTheOldOne) {
  const Term Rows{"rows"}, Other{"other"}, One{"", 1};
  auto Launch = [&](Term Grid, double Threads) {
    return LaunchFormula{
        "k", {std::move(Grid), One, One, {"", Threads}, One, One, {}}, {}};
  };
  const Term Eighth{
      "trunc", 0, {{"/", 0, {{"+", 0, {Rows, {"", 7}}}, {"", 8}}}}};
  const MadeLaunch Made{{{1001, 1, 1}, {1, 1, 1}, 0}, {}};
  const auto Size = shapeAfterEdit(Launch(Rows, 1), Launch(Eighth, 256), Made);
  ASSERT_TRUE(Size);
  EXPECT_EQ(Size->key(), (wire::Shape{{126, 1, 1}, {256, 1, 1}, 0}.key()));
  EXPECT_FALSE(shapeAfterEdit(Launch(Other, 1), Launch(Eighth, 256), Made));
  EXPECT_FALSE(mayHaveMade(Launch(Rows, 2), Made));
}

TEST(Trials, ProveOnlyAnEditThatGainsAndAgreesEverywhere) {
  using wire::Results;
  auto Row = [](Results Are, double Gain) {
    TriedEdit Made;
    Made.Are = Are;
    Made.Measured = Gain;
    Made.SavedNanoseconds = 1 - 1 / Gain;
    return Made;
  };
  const TriedEdit Good = Row(Results::Identical, 2);
  EXPECT_TRUE(passedItsTrials({}, {Good}, false));
  EXPECT_FALSE(passedItsTrials({}, {}, true));
  EXPECT_FALSE(passedItsTrials({}, {Row(Results::Identical, 1.02)}, true));
  EXPECT_FALSE(passedItsTrials({}, {Good, Row(Results::Identical, 0.5)}, true));
  EXPECT_FALSE(passedItsTrials({}, {Good, Row(Results::Close, 2)}, false));
  EXPECT_TRUE(passedItsTrials({}, {Good, Row(Results::Close, 2)}, true));
  for (const Results Other : {Results::NotTried, Results::NoEvidence,
                              Results::Unstable, Results::Different})
    EXPECT_FALSE(passedItsTrials({}, {Good, Row(Other, 2)}, true));
}

TEST(Cubins, MatchAcrossPaths) {
  const char *Folder = std::getenv("WARPLINT_CUBINS");
  if (!Folder)
    GTEST_SKIP() << "test/record/cubins.test runs it";
  auto Read = [&](const char *Name) {
    return cantFail(parseCubin(cantFail(readText(llvm::Twine(Folder) + Name))));
  };
  const Cubin Live = Read("/first.cubin"), Built = Read("/second.cubin");
  const std::string Name = "void (anonymous namespace)::hidden<float>(float*)";
  const wire::Variant Made = cantFail(variantOf(Built, Built, Live, Name));
  EXPECT_NE(Made.Symbol, Live.Kernels.at(Name).Symbol);
  EXPECT_EQ(Made.Globals.size(), 3U);
  EXPECT_TRUE(Live.Variables.at("table").Constant);
  EXPECT_TRUE(runsAlike(Live, Built, Name));
  EXPECT_EQ(toString(checkCalls(Live.Kernels.at("talks(int)"))),
            "it may call printf, which cannot be undone");
}

} // namespace
