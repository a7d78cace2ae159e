#include "cost/Frequencies.h"
#include "model/Atomics.h"
#include "model/Guards.h"
#include "nvcc/Unrolling.h"
#include "prove/Independence.h"
#include "llvm/ADT/bit.h"
#include <cmath>

namespace warplint {

Frequencies::Frequencies(const KernelModel &Model, const Configuration &Config)
    : Model(Model), Config(Config) {
  chooseGrid();
  Warp::Position Where;
  for (const auto &[Index, Size] : llvm::zip(Where.BlockIndex, Grid))
    Index = Size.Value > 2;
  for (const Loop *L : Model.Loops) {
    LoopTests.insert(L->Continues);
    LoopTests.insert_range(conjuncts(L->Continues));
    const Count Own = countTrips(*L);
    Trips[L] = Own;
    if (Own.Value > 2)
      Where.Iterations[L] = 1;
  }
  const int64_t Last = (Config.threads() - 1) / WarpSize;
  for (const int64_t Index : {int64_t{0}, (Last + 1) / 2, Last}) {
    Where.FirstThread = Index * WarpSize;
    Warps.emplace_back(Config, Where);
  }
}

/// Whether each thread takes the last element of a long row, and no loop or
/// other axis walks along the rows.
bool Frequencies::isBoundaryKernel() const {
  auto IsOwn = [&](const Access &A) {
    return A.isIn(Space::Global) && Model.isLive(A) &&
           Model.variation(A.Address) == Variation::Thread;
  };
  if (Model.UsesThreadAxis[1] ||
      llvm::any_of(Model.Accesses,
                   [&](const Access &A) { return A.At.InLoop && IsOwn(A); }) ||
      llvm::any_of(Model.Graph.values(), [](const Value *V) {
        return V->is(Op::BlockIdx) && V->Imm;
      }))
    return false;
  Warp First(Config, {});
  return llvm::any_of(Model.Accesses, [&](const Access &A) {
    if (!IsOwn(A) || !First.evaluate(A.Address).Known)
      return false;
    const auto &At = First.evaluate(A.Address).Values;
    const int64_t Row = *applyOperator(Op::Sub, At[1], At[0]);
    return Row >= BoundaryRowBytes &&
           Warp::offsetOf(At[0]) % Row == Row - A.Bytes;
  });
}

/// The tests that every write to global memory lies under.
static llvm::SmallVector<const Value *>
testsOfAllWrites(const KernelModel &Model) {
  std::optional<const Value *> Common;
  for (const Access &A : Model.Accesses)
    if (A.isIn(Space::Global) && !A.isLoad()) {
      const Value *Own = A.At.Guard;
      for (Common = Common.value_or(Own); *Common != Own;) {
        const Value *&Deeper =
            !Own || (*Common && (*Common)->Imm > Own->Imm) ? *Common : Own;
        Deeper = Deeper->outerGuard();
      }
    }
  llvm::SmallVector<const Value *> Tests;
  for (const Value *G = Common.value_or(nullptr); G; G = G->outerGuard())
    llvm::append_range(Tests, conjuncts(G->condition()));
  return Tests;
}

/// A grid just covers the `n` of `if (i < n)`. One symbol has one size, so a
/// loop to the same `n` is as long.
void Frequencies::fitGridToBounds(std::array<bool, 3> &Open) {
  const bool Flat = llvm::count(Open, true) == 1;
  Warp First(Config, {});
  for (const Value *Test : testsOfAllWrites(Model)) {
    if (!Test->is(Op::Less) || Model.variation(Test->rhs()) > Variation::Grid ||
        llvm::any_of(Model.Loops,
                     [&](const Loop *L) { return variesIn(Test, *L); }))
      continue;
    const Lanes &Bound = First.evaluate(Test->rhs()),
                &Index = First.evaluate(Test->lhs());
    const bool BoundsLoop = llvm::any_of(Model.Loops, [&](const Loop *L) {
      return L->Continues->is(Op::Less) && L->Continues->rhs() == Test->rhs();
    });
    if (!Bound.Known || !Index.Known || Index.Assumed ||
        (Bound.Assumed && !BoundsLoop))
      continue;
    const double Size = Bound.Assumed ? scaled(Flat ? AssumedSide : AssumedRows)
                                      : static_cast<double>(Bound.Values[0]);
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      Warp::Position Next;
      Next.BlockIndex[Axis] = 1;
      const Lanes Moved =
          Open[Axis] ? Warp(Config, Next).evaluate(Test->lhs()) : Lanes();
      const int64_t Step =
          *applyOperator(Op::Sub, Moved.Values[0], Index.Values[0]);
      if (!Moved.Known || Moved.Assumed || Step <= 0 || Size < 1)
        continue;
      Grid[Axis] = {std::ceil(Size / static_cast<double>(Step)), Bound.Assumed};
      Open[Axis] = false;
      if (Bound.Assumed)
        Sides[Test->rhs()] = Size;
    }
  }
}

void Frequencies::chooseGrid() {
  std::array<bool, 3> Open = {};
  for (const Value *V : Model.Graph.values())
    if (V->is(Op::BlockIdx))
      Open[V->Imm] = !Config.From->Grid[V->Imm];
  Open[0] |= !Config.From->Grid[0] && !Open[1] && !Open[2];
  // A block of another shape than the launch's covers the same range.
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (const std::optional<int64_t> Given = Config.From->Grid[Axis])
      Grid[Axis].Value =
          std::ceil(static_cast<double>(*Given) *
                    Config.From->Block[Axis].value_or(Config.Block[Axis]) /
                    Config.Block[Axis]);
  if (llvm::is_contained(Open, true))
    fitGridToBounds(Open);
  const double Rest = (isBoundaryKernel() ? scaled(AssumedRows) : elements()) /
                      Config.threads() / blocks();
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (Open[Axis])
      Grid[Axis] = {std::ceil(std::pow(Rest, 1.0 / llvm::count(Open, true))),
                    true};
}

/// Whether \p Test is on a variable that \p L multiplies or divides.
static bool doubles(const Value *Test, const Loop &L) {
  bool Found = false;
  walk(Test, [&](const Value *V) {
    const bool Own = V->is(Op::Phi) && V->InLoop == &L;
    Found |= Own && !V->step();
    return !Own && V->Id > L.Counter->Id;
  });
  return Found;
}

std::optional<Frequencies::Count> Frequencies::tripsBy(const Value *Test,
                                                       const Loop &L,
                                                       Warp &First,
                                                       Warp &Second) const {
  const bool Negated = Test->is(Op::Not);
  const Value *Compare = Negated ? Test->operand() : Test;
  if (!Compare->is(Op::Less) && !Compare->is(Op::Equal))
    return std::nullopt;
  const Lanes &Left = First.evaluate(Compare->lhs()),
              &Right = First.evaluate(Compare->rhs()),
              &NextLeft = Second.evaluate(Compare->lhs()),
              &NextRight = Second.evaluate(Compare->rhs());
  if (!Left.Known || !Right.Known || !NextLeft.Known || !NextRight.Known)
    return std::nullopt;
  auto Gap = [](const Lanes &A, const Lanes &B, unsigned Lane) {
    return static_cast<double>(
        *applyOperator(Op::Sub, B.Values[Lane], A.Values[Lane]));
  };
  const double Step = Gap(Left, Right, 0) - Gap(NextLeft, NextRight, 0);
  const bool Doubles = doubles(Test, L);
  const bool Assumed =
      Left.Assumed || Right.Assumed || NextLeft.Assumed || NextRight.Assumed;
  if (Step == 0 || (Doubles && Assumed))
    return std::nullopt;
  if (Assumed && (stridesByGrid(L) ||
                  (blocks() > 1 && Step == blocks() * Config.threads())))
    return Count{std::ceil(elements() / Config.threads() / blocks()), true};
  if (const double Side = Sides.lookup(Compare->rhs());
      Side && !NextLeft.Assumed)
    return Count{std::ceil(Side / std::abs(Step)), true};
  if (Assumed)
    return Count{scaled(std::max(std::ceil(AssumedTrips / std::abs(Step)),
                                 LeastAssumedTrips)),
                 true};

  // A warp goes on for as long as one of its lanes does.
  double Slack = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Slack = std::max(Slack, Gap(Left, Right, Lane) * (Step > 0 ? 1 : -1));
  Slack += Negated && Compare->is(Op::Less);
  return Count{L.TestsLast + std::ceil(Doubles ? std::log2(Slack + 1)
                                               : Slack / std::abs(Step))};
}

/// The most trips that keep within the arrays that \p L steps through.
double Frequencies::longestWalk(const Loop &L, Warp &First,
                                Warp &Second) const {
  double Most = HUGE_VAL;
  for (const Access &A : within(Model.Accesses, L)) {
    if (!A.Target || !A.Address->Base->Bytes)
      continue;
    const Lanes &From = First.evaluate(A.Address),
                &To = Second.evaluate(A.Address);
    const double Step = std::abs(static_cast<double>(
        *applyOperator(Op::Sub, To.Values[0], From.Values[0])));
    bool Wraps = false;
    walk(A.Address, [&](const Value *V) {
      Wraps |= V->is(Op::Rem) || V->is(Op::And);
      return V->Id > L.Counter->Id;
    });
    if (From.Known && To.Known && !To.Assumed && Step > 0 && !Wraps)
      Most = std::min(Most, std::ceil(A.Address->Base->Bytes / Step));
  }
  return Most;
}

Frequencies::Count Frequencies::countTrips(const Loop &L) {
  if (L.ExactTrips)
    return {static_cast<double>(unrolledTrips(L))};
  // In a minimum or maximum, most of those who lose a CAS find no need to
  // retry.
  if (!L.TestsLast &&
      llvm::any_of(within(Model.Accesses, L), [&](const Access &A) {
        return A.At.InLoop == &L && isCasUpdate(A) && A.At.Guard != L.At.Guard;
      }))
    return {1, true};

  // Sample the middle block and iteration, so that a triangular loop gets its
  // average trip count.
  Warp::Position Where;
  for (const auto &[Index, Size] : llvm::zip(Where.BlockIndex, Grid))
    Index = Size.Assumed ? 0 : static_cast<int64_t>((Size.Value - 1) / 2);
  std::optional<Count> Least;
  double Longest = L.MaxTrips ? static_cast<double>(*L.MaxTrips) : HUGE_VAL;
  for (const bool Halfway : {true, false}) {
    for (const Loop *Outer = L.At.InLoop; Outer; Outer = Outer->At.InLoop)
      Where.Iterations[Outer] =
          Halfway ? static_cast<int64_t>((trips(*Outer).Value - 1) / 2) : 0;
    Where.Iterations[&L] = 0;
    Warp First(Config, Where);
    Where.Iterations[&L] = 1;
    Warp Second(Config, Where);
    for (const Value *Test : conjuncts(L.Continues))
      if (const std::optional<Count> Own = tripsBy(Test, L, First, Second);
          Own && (!Least || std::pair(Own->Assumed, Own->Value) <
                                std::pair(Least->Assumed, Least->Value)))
        Least = Own;
    if (!Least || Least->Assumed)
      Longest = std::min(Longest, longestWalk(L, First, Second));
    if (Least || !L.At.InLoop)
      break;
  }
  if ((!Least || Least->Assumed) && isRemainderLoop(L)) {
    Remainders.insert(&L);
    return {1};
  }
  const Count Found = Least.value_or(Count{scaled(AssumedSearchTrips), true});
  // Other warps may enter a loop that the sampled one does not.
  return {std::max(std::min(Found.Value, Longest), 1.0), Found.Assumed};
}

LaneMask Frequencies::lanes(const Value *Guard) {
  for (Warp &W : Warps)
    if (const LaneMask Active = W.active(Guard))
      return Active;
  return typical().active(nullptr);
}

static bool isFixedByLaunch(const Value *Test) {
  bool Fixed = true;
  walk(Test, [&](const Value *V) {
    Fixed &= !V->InLoop && !V->is(Op::ThreadIdx) && !V->is(Op::LaneId) &&
             !V->is(Op::BlockIdx);
    return Fixed;
  });
  return Fixed;
}

/// That a warp gets past the conditions of \p Guard that depend on data.
double Frequencies::chance(const Value *Guard) {
  llvm::SmallVector<const Value *> Chain;
  for (; Guard && !Chances.contains(Guard); Guard = Guard->outerGuard())
    Chain.push_back(Guard);
  double Chance = Guard ? Chances.lookup(Guard) : 1;
  for (const Value *Link : llvm::reverse(Chain)) {
    const Value *Test = Link->condition();
    if (!LoopTests.contains(Test)) {
      const Lanes &Holds = typical().evaluate(Test);
      const bool ByLane = Model.variation(Test) >= Variation::Thread;
      // One lane is enough. A test of bounds goes as the stand-ins say.
      if (!Holds.Known)
        Chance *= ByLane ? AnyLaneChance : UniformChance;
      else if (Holds.Assumed && Holds.uniform() && !Holds.Values[0])
        Chance *= ByLane ? RareShare : UniformChance;
      else if (!Holds.Assumed && !Holds.Values[0] && isFixedByLaunch(Test))
        Chance = 0;
    }
    Chances[Link] = Chance;
  }
  return Chance;
}

double Frequencies::share(const Point &At) {
  const auto [It, New] = Shares.try_emplace({At.Guard, At.InLoop});
  if (New) {
    double Most = 1;
    for (const Loop *L = At.InLoop; L; L = L->At.InLoop) {
      Most /= runsOnceIn(At, *L) ? trips(*L).Value : 1;
      Most *= Remainders.contains(L) ? RareShare : 1;
    }
    It->second = std::min(shareOfWarps(At.Guard), Most);
  }
  return It->second;
}

double Frequencies::shareOfWarps(const Value *Guard) {
  const double One = 1.0 / llvm::divideCeil(Config.threads(), WarpSize);
  const auto Taking =
      llvm::count_if(Warps, [&](Warp &W) { return W.active(Guard) != 0; });
  const bool Full = lanes(Guard) == ~LaneMask{0};
  return chance(Guard) * (Taking == 3   ? 1
                          : Taking == 2 ? TwoWarpsShare
                          : Taking == 0 ? RareShare
                          : Full        ? std::max(One, OneWarpShare)
                                        : One);
}

} // namespace warplint
