#include "nvcc/Unrolling.h"
#include "ast/SourceQueries.h"
#include "model/Algebra.h"
#include "model/Variations.h"
#include "model/Verifier.h"
#include "target/Fitted.h"
#include "target/Nvcc.h"
#include "clang/AST/Expr.h"

namespace warplint {

/// Stands in for a constant trip count that is not linear, such as log2(N).
constexpr int64_t TypicalTrips = 4;

namespace {
struct Bound {
  int64_t BackEdges = 0;
  bool Exact = false;
};
} // namespace

/// The most iterations for which \p Test, linear in the counter, can hold.
static std::optional<Bound> boundFrom(const Value *Test, const Loop &L,
                                      Algebra &Math) {
  const bool Negated = Test->is(Op::Not);
  const Value *Compare = Negated ? Test->operand() : Test;
  const bool Unequal = Negated && Compare->is(Op::Equal);
  if (!Unequal && !Compare->is(Op::Less))
    return std::nullopt;

  // The test holds while Slack is positive.
  Polynomial Slack =
      Math.expand(Compare->rhs()) + Math.expand(Compare->lhs()) * -1;
  if (Negated && !Unequal)
    Slack = Slack * -1 + Polynomial(1, {});
  std::optional<int64_t> Step = Slack.coefficientOf(*L.Counter).constant();
  if (!Step || *Step == 0 || *Step == INT64_MIN || (*Step > 0 && !Unequal))
    return std::nullopt;
  const Polynomial Start = Slack.without(*L.Counter) * (*Step > 0 ? -1 : 1);
  const int64_t High = Math.range(Start).High;
  if (High >= Interval::Unbounded)
    return std::nullopt;
  return Bound{High <= 0 ? 0 : (High - 1) / std::abs(*Step) + 1,
               Start.constant().has_value()};
}

static void boundTrips(Loop &L, Algebra &Math) {
  if (L.Continues->isConstant(0))
    L.MaxTrips = 1;
  const llvm::SmallVector<const Value *> Tests = conjuncts(L.Continues);
  for (const Value *Test : Tests)
    if (const std::optional<Bound> B = boundFrom(Test, L, Math)) {
      const int64_t Trips = B->BackEdges + L.TestsLast;
      L.MaxTrips = std::min(Trips, L.MaxTrips.value_or(Trips));
      L.ExactTrips = B->Exact && Tests.size() == 1;
    }
}

static int64_t saturated(int64_t N) { return std::min(N, Interval::Unbounded); }

/// The instructions in one iteration of each loop, less those of inner loops.
static llvm::DenseMap<const Loop *, int64_t>
ownSizes(const KernelModel &Model) {
  llvm::DenseMap<const Loop *, int64_t> Sizes;
  llvm::BitVector Counted(Model.Live.size());
  for (const Work &W : Model.Works)
    if (Model.isLive(W.Result) && !Counted[W.Result->Id] &&
        Model.variation(W.Result) != Variation::Constant) {
      Counted.set(W.Result->Id);
      Sizes[W.At.InLoop] += W.Cost;
    }
  for (const Access &A : Model.Accesses)
    Sizes[A.At.InLoop] += Model.isLive(A) && !A.isIn(Space::Local) ? 2 : 0;
  for (const Effect &E : Model.Effects)
    ++Sizes[E.At.InLoop];
  return Sizes;
}

/// Whether \p Test depends on an array that \p L writes, as a work list's does.
/// nvcc cannot count such a loop's trips.
static bool followsOwnWrites(const Value *Test, const Loop &L) {
  bool Found = false;
  walk(Test, [&](const Value *V) {
    Found = Found || (V->is(Op::Element) && variesIn(V->contents(), L));
    return !Found && V->Id >= L.Counter->Id;
  });
  return Found;
}

static Loop::Rolled decide(const Loop &L, int64_t Size,
                           const KernelModel &Model) {
  const bool Countable =
      L.MaxTrips || llvm::any_of(conjuncts(L.Continues), [&](const Value *V) {
        return !V->is(Op::Constant) &&
               (Model.variation(V) == Variation::Constant ||
                (Model.variation(V) == Variation::Unknown &&
                 !followsOwnWrites(V, L)));
      });
  if (!Countable)
    return Loop::Rolled::RunTimeBound;
  const int64_t Trips = unrolledTrips(L);
  if (Trips <= 1 || (L.Pragma == 0 && L.ExactTrips))
    return Loop::Rolled::No;
  if (L.Pragma > 0)
    return *L.Pragma >= Trips ? Loop::Rolled::No : Loop::Rolled::Pragma;
  if (L.Pragma == 0 && Trips <= MaxBoundedUnrollTrips)
    return Loop::Rolled::No;
  if (Trips * std::max<int64_t>(Size, 1) <= fitted().UnrollBudget)
    return Loop::Rolled::No;
  return L.ExactTrips ? Loop::Rolled::TooLarge : Loop::Rolled::RunTimeBound;
}

void analyseLoops(KernelModel &Model) {
  Algebra Math(Model);
  for (Loop *L : Model.Loops)
    boundTrips(*L, Math);

  // Every loop starts out unrolled. One that is not makes its counter a
  // run-time value, which can keep the loops inside it rolled in turn.
  for (bool Changed = true; Changed;) {
    Changed = false;
    Model.Variations = computeVariations(Model);
    llvm::DenseMap<const Loop *, int64_t> Sizes = ownSizes(Model);
    for (Loop *L : llvm::reverse(Model.Loops)) {
      const int64_t Size = saturated(Sizes[L]);
      if (L->unrolled()) {
        L->RolledBy = decide(*L, Size, Model);
        Changed |= !L->unrolled();
      }
      Sizes[L->At.InLoop] +=
          saturated(L->unrolled() ? Size * unrolledTrips(*L) : Size);
    }
  }
  WARPLINT_ASSERT(isWellFormed(Model, llvm::errs()), "the model is broken");
}

/// The type in which \p Update adds.
static clang::QualType typeOfSum(const clang::BinaryOperator &Update) {
  const auto *Compound = dyn_cast<clang::CompoundAssignOperator>(&Update);
  return Compound ? Compound->getComputationResultType()
                  : Update.getRHS()->IgnoreParenImpCasts()->getType();
}

/// Whether \p Step may take a side of \p Test over the other, and wrap.
static bool wraps(const clang::Expr &Step, const clang::BinaryOperator &Test,
                  const clang::ASTContext &Context) {
  const auto *Update = dyn_cast<clang::BinaryOperator>(Step.IgnoreParens());
  if (Update && Update->isCommaOp())
    return wraps(*Update->getLHS(), Test, Context) ||
           wraps(*Update->getRHS(), Test, Context);
  if (!Update || !Update->isAssignmentOp() ||
      integerConstant(*Update->getRHS(), Context) == 1)
    return false;
  const clang::VarDecl *Counter = variableIn(*Update->getLHS());
  return Counter &&
         (variableIn(*Test.getLHS()) == Counter ||
          variableIn(*Test.getRHS()) == Counter) &&
         (Test.getLHS()->getType()->isUnsignedIntegerType() ||
          typeOfSum(*Update)->isUnsignedIntegerType());
}

bool mayWrap(const Loop &L, const clang::ASTContext &Context) {
  const auto *For = dyn_cast<clang::ForStmt>(L.At.Node);
  if (L.MaxTrips || !For || !For->getCond() || !For->getInc())
    return false;
  const auto *Test =
      dyn_cast<clang::BinaryOperator>(For->getCond()->IgnoreParens());
  return Test && Test->isRelationalOp() &&
         wraps(*For->getInc(), *Test, Context);
}

int64_t unrolledTrips(const Loop &L) {
  return L.MaxTrips.value_or(TypicalTrips);
}

int64_t unrolledCopies(const Point &P) {
  int64_t Copies = 1;
  for (const Loop *L = P.InLoop; L; L = L->At.InLoop)
    if (L->unrolled())
      Copies = saturated(Copies * unrolledTrips(*L));
  return Copies;
}

} // namespace warplint
