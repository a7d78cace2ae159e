#include "warp/Warp.h"
#include "model/Divisions.h"
#include "model/Limits.h"
#include "warp/Views.h"
#include "clang/AST/Decl.h"
#include "llvm/Support/SaveAndRestore.h"

namespace warplint {

static Lanes splat(int64_t N, bool Assumed = false) {
  Lanes Result{{}, true, Assumed};
  Result.Values.fill(N);
  return Result;
}

/// Depends on nothing but \p Seed, so that every run gives the same findings.
Lanes Warp::standIn(uint64_t Seed, const Value *V) const {
  const uint64_t Mixed = (Seed * 0x9E3779B97F4A7C15ULL) >> 40;
  if (V->Base)
    return splat(static_cast<int64_t>(Mixed + 1) << 36);
  return splat(Large + Where.Skew + static_cast<int64_t>(Mixed % 97) * 256,
               true);
}

int64_t Warp::iteration(const Loop *L) const {
  const auto It = Where.Iterations.find(L);
  if (It != Where.Iterations.end())
    return It->second;
  return L->MaxTrips <= 1 && L->MaxTrips ? 0 : Where.Iteration;
}

Warp *Warp::at(const Loop *L, int64_t Iteration) {
  constexpr unsigned MaxGenerations = 3;
  if (Generation >= MaxGenerations)
    return nullptr;
  std::unique_ptr<Warp> &Other = Others[{L, Iteration}];
  if (!Other) {
    Position There = Where;
    There.Iterations[L] = Iteration;
    Other = std::make_unique<Warp>(Config, std::move(There));
    Other->Generation = Generation + 1;
  }
  Other->Depth = Depth;
  return Other.get();
}

const Lanes &Warp::evaluate(const Value *V) {
  if (const Lanes *Known = Evaluated.lookup(V))
    return *Known;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const Lanes *Result =
      new (Arena) Lanes(Depth < limits::IndexDepth ? compute(V) : Lanes());
  return *(Evaluated[V] = Result);
}

static bool isGivenTable(const Value *Element) {
  const Object &Table = *Element->address()->Base->Owner;
  return clang::isa_and_nonnull<clang::ParmVarDecl>(Table.Variable) &&
         !Table.Scope->Caller;
}

Lanes Warp::compute(const Value *V) {
  switch (V->Kind) {
  case Op::Constant:
    return splat(V->Imm);
  case Op::ThreadIdx:
  case Op::LaneId: {
    Lanes Result = splat(0);
    const auto [First, Second, Third] = Config.Axes;
    const int64_t X = Config.Block[First], Y = Config.Block[Second];
    std::array<int64_t, 3> Index = {};
    Index[First] = Where.FirstThread % X;
    Index[Second] = Where.FirstThread / X % Y;
    Index[Third] = Where.FirstThread / (X * Y);
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
      Result.Values[Lane] =
          V->is(Op::LaneId) ? Lane : Index[V->Imm] + Where.ThreadShift[V->Imm];
      if (++Index[First] < X)
        continue;
      Index[First] = 0;
      if (++Index[Second] == Y)
        std::tie(Index[Second], Index[Third]) = std::pair(0, Index[Third] + 1);
    }
    return Result;
  }
  case Op::BlockIdx:
    return splat(Where.BlockIndex[V->Imm]);
  case Op::Argument:
    // A function's callers may give each thread its own.
    if (Config.Of && Config.Of->IsFunction && !V->Base)
      return {};
    [[fallthrough]];
  case Op::BlockDim:
  case Op::GridDim:
  case Op::Address:
    if (const std::optional<int64_t> Given = Config.valueOf(V))
      return splat(*Given);
    return standIn(V->Id, V);
  case Op::Counter:
    return splat(iteration(V->InLoop));
  case Op::Phi:
    return computePhi(V);
  case Op::AfterLoop:
    return computeAfterLoop(V);
  case Op::Select:
    return computeSelect(V);
  case Op::Not: {
    Lanes Result = evaluate(V->operand());
    for (int64_t &N : Result.Values)
      N = !N;
    return Result;
  }
  case Op::Load:
    return computeLoad(V);
  case Op::Pure:
    return computeOpaque(V);
  case Op::Element:
    if (const Lanes &At = evaluate(V->address());
        Config.Of && At.Known && At.uniform() &&
        Config.Of->variation(V) >= Variation::Grid &&
        Config.Of->variation(V) <= Variation::Block && isGivenTable(V))
      return standIn(V->Id + At.Values[0], V);
    return {};
  case Op::Literal:
    return standIn(V->Id, V);
  case Op::Opaque:
    return static_cast<Variation>(V->Imm) <= Variation::Warp ? standIn(V->Id, V)
                                                             : Lanes();
  default:
    return V->isBinary() ? computeBinary(V) : Lanes();
  }
}

/// Whether \p Bound is there to keep \p Index in range. Few threads meet such a
/// bound, whatever the stand-ins say.
static bool isBoundOn(const Lanes &Bound, const Lanes &Index) {
  return Bound.Known && Index.Known && Bound.uniform() && !Index.uniform() &&
         (Bound.Assumed
              ? Index.Assumed || Bound.Values[0] >= Warp::Large / 2
              : Index.Assumed && (Bound.Values[0] <= 0 ||
                                  Bound.Values[0] >= Warp::Large / 2));
}

// The divisor is not known, and no stand-ins would fit its magic numbers.
Lanes Warp::computeQuotient(const Value *Quotient, Op Operator) {
  Lanes Result = evaluate(fastDividend(Quotient));
  if (Result.Known && Result.uniform())
    return standIn(Quotient->Id + Result.Values[0] + (Operator == Op::Rem),
                   Quotient);
  const int64_t Divisor = standIn(Quotient->Id, Quotient).Values[0];
  for (int64_t &N : Result.Values)
    N = *applyOperator(Operator, N, Divisor);
  Result.Assumed = true;
  return Result;
}

Lanes Warp::computeLoad(const Value *V) {
  if (Config.valueOf(V))
    return splat(1);
  const int64_t Bytes =
      Config.Of ? layoutsOf(*Config.Of).RowBounds.lookup(V->address()) : 0;
  if (!Bytes || evaluate(V->address()).uniform())
    return computeOpaque(V);
  // Every row is taken to be long.
  Lanes Result = evaluate(V->address());
  for (int64_t &N : Result.Values)
    N = (N & INT32_MAX) / Bytes * (Large + Where.Skew);
  Result.Assumed = true;
  return Result;
}

Lanes Warp::computeBinary(const Value *V) {
  if (fastDividend(V))
    return computeQuotient(V, Op::Div);
  if (const Value *Quotient = quotientBehind(V);
      Quotient && !Quotient->is(Op::Div))
    return computeQuotient(Quotient, Op::Rem);
  const Lanes &A = evaluate(V->lhs()), &B = evaluate(V->rhs());
  if (!A.Known || !B.Known)
    return {};
  if (A.Assumed && !A.uniform() && isShareOfThreads(V))
    return A;
  const bool Clamps = V->is(Op::Min) || V->is(Op::Max);
  if ((Clamps || V->is(Op::Less)) && (isBoundOn(A, B) || isBoundOn(B, A))) {
    if (Clamps)
      return A.uniform() ? B : A;
    return splat(B.uniform() == ((A.uniform() ? A : B).Values[0] > 0), true);
  }
  // So is a run-time size that a coordinate, such as `i / w / h`, is tested by.
  if (V->is(Op::Less) && Config.Of && A.uniform() && B.uniform()) {
    const Variation Left = Config.Of->variation(V->lhs()),
                    Right = Config.Of->variation(V->rhs());
    if (std::min(Left, Right) == Variation::Grid &&
        std::max(Left, Right) == Variation::Thread &&
        (Left < Right ? A : B).Assumed)
      return splat(Right < Left, true);
  }
  const bool Assumed = A.Assumed || B.Assumed;
  const bool Shifts = V->is(Op::Shl) || V->is(Op::Shr);
  if (A.uniform() && B.uniform()) {
    // A quotient of stand-ins would be a small number that means nothing.
    if (B.Assumed && (Shifts || V->is(Op::Div)))
      return standIn(V->Id + A.Values[0], V);
    // So would each thread's share of a run-time size.
    if (V->is(Op::Div) && A.Assumed && A.Values[0] >= Large / 2 &&
        B.Values[0] >= WarpSize)
      return standIn(V->Id + A.Values[0] / B.Values[0], V);
    const std::optional<int64_t> N =
        applyOperator(V->Kind, A.Values[0], B.Values[0]);
    return N ? splat(*N, Assumed) : Lanes();
  }
  if (B.Assumed && (Shifts || V->is(Op::And) || V->is(Op::Xor)))
    return {};

  // Most are these, and with a fixed operator the loop is vectorised.
  auto ByLane = [&](auto Kind) {
    Lanes Result{{}, true, Assumed};
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
      const std::optional<int64_t> N =
          applyOperator(Kind, A.Values[Lane], B.Values[Lane]);
      Result.Known &= N.has_value();
      Result.Values[Lane] = N.value_or(0);
    }
    return Result.Known ? Result : Lanes();
  };
  return V->is(Op::Add)   ? ByLane(std::integral_constant<Op, Op::Add>())
         : V->is(Op::Mul) ? ByLane(std::integral_constant<Op, Op::Mul>())
                          : ByLane(V->Kind);
}

Lanes Warp::computeOpaque(const Value *V) {
  if (V->is(Op::Load) && !V->address()->Base)
    return {};
  uint64_t Seed = V->is(Op::Load) ? 0 : V->Id;
  for (const Value *Operand : V->operands())
    if (Operand) {
      const Lanes &Input = evaluate(Operand);
      if (!Input.Known || !Input.uniform())
        return {};
      Seed = Seed * 31 + Input.Values[0] + (Input.Values[0] >> 32);
    }
  return standIn(Seed, V);
}

Lanes Warp::computeSelect(const Value *V) {
  if (const Value *Arm = V->onlyDefinedArm())
    return evaluate(Arm);
  if (fastDividend(V))
    return computeQuotient(V, Op::Div);
  const Value *If = V->condition();
  const Lanes &Condition = evaluate(If);
  const Lanes &Then = evaluate(V->ifTrue()), &Else = evaluate(V->ifFalse());

  // A bounds test on a thread's own index goes as the stand-ins say.
  const bool ByLane = llvm::any_of(If->operands(), [&](const Value *Operand) {
    return Operand && !evaluate(Operand).uniform();
  });
  if (If->is(Op::Less) && ByLane &&
      (isBoundOn(Then, Else) || isBoundOn(Else, Then)) && Condition.Assumed)
    return Then.uniform() ? Else : Then;
  if (Condition.Known && (!Condition.Assumed || ByLane)) {
    Lanes Result{{}, true, false};
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane) {
      const Lanes &Arm = Condition.Values[Lane] ? Then : Else;
      Result.Values[Lane] = Arm.Values[Lane];
      Result.Known &= Arm.Known;
      Result.Assumed |= Arm.Assumed;
    }
    return Result;
  }

  // Otherwise either arm will do, if both spread the lanes alike. Lanes that
  // choose for themselves may end up only a little apart.
  constexpr int64_t Nearby = 16;
  if (!Then.Known || !Else.Known)
    return {};
  Lanes Gap;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Gap.Values[Lane] =
        *applyOperator(Op::Sub, Then.Values[Lane], Else.Values[Lane]);
  const bool Near = Gap.Values[0] >= -Nearby && Gap.Values[0] <= Nearby;
  if (!Gap.uniform() || (!Condition.Known && !Near))
    return {};
  Lanes Result =
      std::abs(Then.Values[0] / 2) < std::abs(Else.Values[0] / 2) ? Then : Else;
  Result.Assumed = true;
  return Result;
}

Lanes Warp::computePhi(const Value *V) {
  const int64_t Iteration = iteration(V->InLoop);
  if (Iteration == 0)
    return evaluate(V->initial());
  if (V->step()) {
    Lanes Result = evaluate(V->initial());
    const Lanes &Steps = evaluate(V->step());
    Result.Known &= Steps.Known;
    Result.Assumed |= Steps.Assumed;
    for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
      Result.Values[Lane] = *applyOperator(
          Op::Add, Result.Values[Lane],
          *applyOperator(Op::Mul, Steps.Values[Lane], Iteration));
    return Result;
  }
  Warp *Before = Iteration == 1 ? at(V->InLoop, 0) : nullptr;
  return Before ? Before->evaluate(V->next()) : Lanes();
}

/// Whether \p V is a pointer that takes small steps, far from its neighbours.
static bool staysInSlice(const Value *V, const Lanes &At) {
  const Value *Step = V->Base && V->is(Op::Phi) ? V->step() : nullptr;
  return Step && Step->is(Op::Constant) && Step->Imm > 0 &&
         Step->Imm <= MaxAccessBytes &&
         applyOperator(Op::Sub, At.Values[1], At.Values[0]) >= 2 * SectorBytes;
}

// Lanes that leave a loop together are spread as they were inside it.
Lanes Warp::computeAfterLoop(const Value *V) {
  const Loop &L = *V->InLoop;
  if (L.ExactTrips)
    if (Warp *Last = at(&L, *L.MaxTrips - L.TestsLast))
      if (const Lanes &Exact = Last->evaluate(V->operand()); Exact.Known)
        return Exact;

  Warp *Second = at(&L, 1);
  if (!Second)
    return {};
  const Lanes &Continues = Second->evaluate(L.Continues);
  Lanes Result = Second->evaluate(V->operand());
  if (!Result.Known || ((!Continues.Known || !Continues.uniform()) &&
                        !staysInSlice(V->operand(), Result)))
    return {};
  if (Result.uniform())
    return standIn(V->Id, V);
  Result.Assumed = true;
  return Result;
}

static LaneMask maskOf(const Lanes &Condition) {
  LaneMask Mask = 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Mask |= static_cast<LaneMask>(Condition.Values[Lane] != 0) << Lane;
  return Mask;
}

/// As is a group's thread_rank(), which is `__popc(members & %lanemask_lt)`.
static bool isRankInGroup(const Value *V, unsigned Depth = 4) {
  if (!V || !Depth || !(V->is(Op::Pure) || V->is(Op::And)))
    return false;
  return (V->is(Op::Pure) && V->Imm == LaneMaskTag) ||
         llvm::any_of(V->operands(), [&](const Value *Part) {
           return isRankInGroup(Part, Depth - 1);
         });
}

Warp::Truth Warp::testComparison(const Value *Condition) {
  const Lanes &Result = evaluate(Condition);
  if (Result.Known && (!Result.Assumed || !Result.uniform()))
    return {maskOf(Result), ~maskOf(Result)};

  // Whatever a thread's index is compared with, one lane at most equals it.
  if (Condition->is(Op::Equal)) {
    const Lanes &A = evaluate(Condition->lhs());
    const Lanes &B = evaluate(Condition->rhs());
    if ((A.Known && !A.uniform()) || (B.Known && !B.uniform()) ||
        isRankInGroup(Condition->lhs()) || isRankInGroup(Condition->rhs()))
      return {1, ~0U};
  }
  return {};
}

Warp::Truth Warp::test(const Value *Condition) {
  if (const auto It = Tests.find(Condition); It != Tests.end())
    return It->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  Truth Result;
  if (Depth >= limits::IndexDepth)
    return Result;
  if (Condition->is(Op::Not)) {
    Result = test(Condition->operand());
    std::swap(Result.True, Result.False);
  } else if (Condition->is(Op::LogicalAnd) || Condition->is(Op::LogicalOr)) {
    const Truth A = test(Condition->lhs()), B = test(Condition->rhs());
    Result = Condition->is(Op::LogicalAnd)
                 ? Truth{A.True & B.True, A.False | B.False}
                 : Truth{A.True | B.True, A.False & B.False};
  } else {
    Result = testComparison(Condition);
  }
  return Tests[Condition] = Result;
}

LaneMask Warp::active(const Value *Guard) {
  llvm::SmallVector<const Value *> Chain;
  for (; Guard && !Guards.contains(Guard); Guard = Guard->outerGuard())
    Chain.push_back(Guard);
  const int64_t Present = Config.threads() - Where.FirstThread;
  LaneMask Mask = Guard ? Guards.lookup(Guard)
                        : llvm::maskTrailingOnes<LaneMask>(
                              std::min<int64_t>(Present, WarpSize));
  for (const Value *Link : llvm::reverse(Chain)) {
    if (Mask)
      Mask &= test(Link->condition()).True;
    Guards[Link] = Mask;
  }
  return Mask;
}

} // namespace warplint
