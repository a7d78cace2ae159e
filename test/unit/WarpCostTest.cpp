// The model's sector and bank counts equal a brute-force count, for random
// index expressions and block shapes.

#include "warp/WarpCost.h"
#include "interpret/TranslationUnit.h"
#include "clang/Frontend/ASTUnit.h"
#include "clang/Tooling/Tooling.h"
#include "gtest/gtest.h"
#include <functional>
#include <random>
#include <set>

using namespace warplint;

namespace {

using Thread = std::array<int64_t, 3>;

/// An index as source text, and as this test works it out. It is never
/// negative.
struct Index {
  std::string Text;
  std::function<int64_t(const Thread &)> At;
};

Index randomIndex(std::mt19937 &Dice, unsigned Depth) {
  if (!Depth) {
    const unsigned Axis = Dice() % 5 % 3;
    return {std::string("__nvvm_read_ptx_sreg_tid_") + "xyz"[Axis] + "()",
            [=](const Thread &T) { return T[Axis]; }};
  }
  const Index A = randomIndex(Dice, Depth - 1),
              B = randomIndex(Dice, Dice() % Depth);
  const int64_t N = Dice() % 33 + 1, Bits = Dice() % 6;
  auto Make = [&](const std::string &Rest, auto Apply) {
    return Index{"(" + A.Text + Rest + ")", [=](const Thread &T) -> int64_t {
                   return Apply(A.At(T), B.At(T));
                 }};
  };
  const std::string Number = std::to_string(N), Shift = std::to_string(Bits);
  switch (Dice() % 10) {
  case 0:
    return Make(" + " + B.Text, std::plus());
  case 1:
    return Make(" ^ " + B.Text, std::bit_xor());
  case 2:
    return Make(" | " + B.Text, std::bit_or());
  case 3:
    return Make(" * " + Number, [=](auto X, auto) { return X * N; });
  case 4:
    return Make(" / " + Number, [=](auto X, auto) { return X / N; });
  case 5:
    return Make(" % " + Number, [=](auto X, auto) { return X % N; });
  case 6:
    return Make(" & " + Number, [=](auto X, auto) { return X & N; });
  case 7:
    return Make(" >> " + Shift, [=](auto X, auto) { return X >> Bits; });
  case 8:
    return Make(" << " + Shift, [=](auto X, auto) { return X << Bits; });
  default:
    return Make(" < " + Number + " ? " + B.Text + " : " + Number,
                [=](auto X, auto Y) { return X < N ? Y : N; });
  }
}

/// Serves lanes in turns, each of which takes one word from every bank.
unsigned simulateBanks(const std::vector<std::optional<int64_t>> &Offsets,
                       int64_t Width) {
  const size_t Group = Width <= 4 ? 32 : 128 / Width;
  unsigned Turns = 0;
  for (size_t First = 0; First < Offsets.size(); First += Group) {
    std::set<int64_t> Words;
    for (size_t Lane = First; Lane < First + Group; ++Lane)
      for (int64_t Byte = 0; Offsets[Lane] && Byte < Width; ++Byte)
        Words.insert((*Offsets[Lane] + Byte) / 4);
    for (; !Words.empty(); ++Turns) {
      std::set<int64_t> Busy;
      for (auto It = Words.begin(); It != Words.end();)
        It = Busy.insert(*It % 32).second ? Words.erase(It) : std::next(It);
    }
  }
  return Turns;
}

TEST(WarpCost, EqualsABruteForceCount) {
  constexpr unsigned Kernels = 2000;
  const std::array<const char *, 5> Types = {"char", "short", "int", "long",
                                             "__int128"};
  std::mt19937 Dice(1); // NOLINT(bugprone-random-generator-seed)
  std::vector<std::pair<Index, Index>> Cases;
  std::string Source;
  for (unsigned I = 0; I < Kernels; ++I) {
    const auto &[Where, Guard] = Cases.emplace_back(
        randomIndex(Dice, Dice() % 4 + 1), randomIndex(Dice, 1));
    Source += "__attribute__((global)) void k" + std::to_string(I) + "(" +
              Types[I % 5] + " *p) { if (" + Guard.Text + " % 5 != 4) p[" +
              Where.Text + "] = 0; }\n";
  }
  const auto AST = clang::tooling::buildASTFromCodeWithArgs(
      Source, {"--cuda-device-only", "-nocudainc", "-nocudalib", "-w"},
      "random.cu");
  const ParseLog Log;
  TranslationUnit Parsed(AST->getASTContext(), Log, false);
  ASSERT_EQ(Parsed.kernels().size(), Kernels);

  for (unsigned I = 0; I < Kernels; ++I) {
    const auto &[Where, Guard] = Cases[I];
    const int64_t Width = 1 << (I % 5);
    const int64_t X = Dice() % 40 + 1, Y = Dice() % 8 + 1, Z = Dice() % 3 + 1;
    Warp::Position Position;
    Position.FirstThread = Dice() % (X * Y * Z) / WarpSize * WarpSize;
    SCOPED_TRACE(Where.Text + " under " + Guard.Text);

    std::vector<std::optional<int64_t>> Offsets(WarpSize);
    std::set<int64_t> Sectors;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
      const int64_t Rank = Position.FirstThread + Lane;
      const Thread T = {Rank % X, Rank / X % Y, Rank / X / Y};
      if (T[2] < Z && Guard.At(T) % 5 != 4) {
        Offsets[Lane] = Where.At(T) * Width;
        Sectors.insert(*Offsets[Lane] / 32);
      }
    }

    const auto Model =
        llvm::cantFail(Parsed.buildModel(*Parsed.kernels()[I].Function));
    ASSERT_EQ(Model->Accesses.size(), 1U);
    const Access &Store = Model->Accesses.front();
    const Launch Unseen;
    const Configuration Config{{X, Y, Z}, false, &Unseen};
    Warp One(Config, Position);
    const LaneMask Active = One.active(Store.At.Guard);
    const Lanes &Addresses = One.evaluate(Store.Address);
    ASSERT_TRUE(Addresses.Known);
    EXPECT_EQ(countSectors(Addresses, Active, Store.Width).Sectors,
              Sectors.size());
    EXPECT_EQ(countWavefronts({Addresses, Active, Store.Width}).Actual,
              simulateBanks(Offsets, Width));
  }
}

} // namespace
