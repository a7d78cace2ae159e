// A finding's tier, its merging, and its way between processes.

#include "finding/Merge.h"
#include "finding/Message.h"
#include "finding/Transfer.h"
#include "gtest/gtest.h"
#include <set>

using namespace warplint;

namespace {

Finding gaining(double Gain, unsigned Line = 1) {
  Finding F;
  F.Check = "rule";
  F.At = {"a.cu", Line, 1};
  F.Sites = {F.At};
  F.Problem = "at " + std::to_string(Line);
  F.Advised.Pays.Gain = Gain;
  F.Advised.Pays.Bounds = {{"latency", 2, 1}};
  return F;
}

Fix inserting(std::string Text) {
  return {"insert",
          {},
          std::make_shared<std::vector<Edit>>(
              1, Edit{{}, {}, 0, 0, std::move(Text), 0}),
          {}};
}

template <typename Change> Tier tierWith(double Gain, Change Make) {
  Finding F = gaining(Gain);
  Make(F);
  return F.tier();
}

TEST(Tier, GoesByTheGainOfWhatCostsOnlyTime) {
  EXPECT_EQ(gaining(1.15).tier(), Tier::Warning);
  EXPECT_EQ(gaining(1.14).tier(), Tier::Pedantic);
  EXPECT_EQ(tierWith(2, [](Finding &F) { F.Wanted.MinGain = 3; }),
            Tier::Pedantic);
  EXPECT_EQ(tierWith(2, [](Finding &F) { F.Basis.Minor = true; }),
            Tier::Warning);
  for (const Harm Does : {Harm::Memory, Harm::Wrong})
    EXPECT_EQ(tierWith(1, [&](Finding &F) { F.Basis.Does = Does; }),
              Tier::Warning);
}

TEST(Tier, GoesBySizeWithoutAnEstimate) {
  EXPECT_EQ(gaining(0).tier(), Tier::Warning);
  EXPECT_EQ(tierWith(0, [](Finding &F) { F.Basis.Minor = true; }),
            Tier::Pedantic);
}

TEST(Tier, NoGainOutweighsADoubtOrAThreshold) {
  EXPECT_EQ(tierWith(9, [](Finding &F) { F.Basis.Doubt = "why"; }),
            Tier::Pedantic);
  EXPECT_EQ(tierWith(9, [](Finding &F) { F.Basis.BelowOption = true; }),
            Tier::Pedantic);
}

TEST(Tier, ACheckThatIsOffNeitherExplainsNorHelps) {
  Finding Explained = gaining(2), Helped = gaining(2);
  Explained.Basis.ExplainedBy = "other";
  Helped.Advised.Pays.Alone = 1;
  Helped.Advised.Pays.Needs = {{{}, "other"}};
  EXPECT_EQ(Explained.tier(), Tier::Masked);
  EXPECT_EQ(Helped.tier(), Tier::Warning);
  Explained.Wanted.TurnedOff = Helped.Wanted.TurnedOff = {"other"};
  EXPECT_EQ(Explained.tier(), Tier::Warning);
  EXPECT_EQ(Helped.tier(), Tier::Pedantic);
  EXPECT_EQ(
      messageOf(Helped),
      "at 1 (pedantic: about 2x faster with the fix, once others are made)");
}

TEST(Merge, DoesNotDependOnOrder) {
  std::vector<Finding> Seen = {gaining(1, 1), gaining(6, 3), gaining(6, 2),
                               gaining(9, 4), gaining(0, 5)};
  Seen[0].Size["bytes"] = 64;
  Seen[3].Basis.Doubt = "why";
  Seen[3].Size["bytes"] = 128;
  std::array<size_t, 5> Order = {0, 1, 2, 3, 4};
  std::set<std::string> Outcomes;
  do {
    Report R;
    for (const size_t I : Order)
      R.Findings.push_back(Seen[I]);
    R.Findings = conclude(R.Findings);
    ASSERT_EQ(R.Findings.size(), 1U);
    EXPECT_EQ(messageOf(R.Findings[0]), "at 2 (about 6x faster with the fix)");
    EXPECT_EQ(R.Findings[0].Sites.size(), 5U);
    EXPECT_EQ(R.Findings[0].Size["bytes"], 64);
    Outcomes.insert(pack(R));
  } while (std::next_permutation(Order.begin(), Order.end()));
  EXPECT_EQ(Outcomes.size(), 1U);
}

TEST(Merge, KeepsAnEditOnlyIfItSuitsEverySighting) {
  auto Merged = [](Fix Other) {
    std::vector<Finding> Seen = {gaining(6), gaining(1)};
    Seen[0].Repair = inserting("a");
    Seen[1].Repair = std::move(Other);
    return conclude(Seen).front().Repair;
  };
  Fix Assuming = inserting("a");
  Assuming.Assumptions = {"nothing overlaps"};
  EXPECT_EQ(Merged(Assuming).summary(),
            "insert, assuming that nothing overlaps");
  EXPECT_FALSE(Merged(inserting("b")).Edits);
  EXPECT_FALSE(Merged({}).Edits);
}

TEST(Transfer, SendsASharedEditOnce) {
  Report R;
  R.Findings = {gaining(2), gaining(3), gaining(4)};
  R.Findings[0].Repair = R.Findings[2].Repair = inserting("once");
  const std::string Bytes = pack(R);
  EXPECT_EQ(llvm::StringRef(Bytes).count("once"), 1U);
  const std::optional<Report> Back = unpack(Bytes);
  ASSERT_TRUE(Back);
  EXPECT_EQ(pack(*Back), Bytes);
  EXPECT_FALSE(unpack(llvm::StringRef(Bytes).drop_back(20)));
}

} // namespace
