#include "model/Guards.h"

namespace warplint {

/// The conditions since the start of \p L.
static llvm::SmallVector<const Value *> testsIn(const Point &P, const Loop &L) {
  llvm::SmallVector<const Value *> Tests;
  for (const Value *G = P.Guard; G && G != L.At.Guard; G = G->outerGuard())
    llvm::append_range(Tests, conjuncts(G->condition()));
  return Tests;
}

/// Whether \p Condition must be \p Wanted where all of \p Facts hold.
static bool follows(const Value *Condition, bool Wanted,
                    llvm::ArrayRef<const Value *> Facts, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  if (llvm::any_of(Facts, [&](const Value *Fact) {
        return Wanted ? Fact == Condition
                      : Fact->is(Op::Not) && Fact->operand() == Condition;
      }))
    return true;
  auto Part = [&](const Value *V, bool As) {
    return Depth < MaxDepth && follows(V, As, Facts, Depth + 1);
  };
  if (Condition->is(Op::Not))
    return Part(Condition->operand(), !Wanted);
  if (Condition->is(Wanted ? Op::LogicalAnd : Op::LogicalOr))
    return Part(Condition->lhs(), Wanted) && Part(Condition->rhs(), Wanted);
  return (Condition->is(Op::LogicalAnd) || Condition->is(Op::LogicalOr)) &&
         (Part(Condition->lhs(), Wanted) || Part(Condition->rhs(), Wanted));
}

bool precedesExit(const Point &P, const Loop &L) {
  return follows(L.Continues, false, testsIn(P, L));
}

/// Whether \p Count is carried through \p L, and only ever added to.
static bool countsUp(const Value *Count, const Loop &L) {
  while (Count->is(Op::Phi) && Count->InLoop != &L)
    Count = Count->initial();
  if (!Count->is(Op::Phi) || Count->next() == Count)
    return false;
  bool Grows = true;
  llvm::SmallVector<const Value *> Pending{Count->next()};
  for (llvm::SmallDenseSet<const Value *> Seen{Count};
       Grows && !Pending.empty();) {
    const Value *V = Pending.pop_back_val();
    if (!Seen.insert(V).second)
      continue;
    if (V->is(Op::Select))
      llvm::append_values(Pending, V->ifTrue(), V->ifFalse());
    else if (V->is(Op::Phi) && V->Id > Count->Id)
      llvm::append_values(Pending, V->initial(), V->next());
    else if (V->is(Op::AfterLoop))
      Pending.push_back(V->operand());
    else if (V->is(Op::Add) && V->rhs()->is(Op::Constant) && V->rhs()->Imm > 0)
      Pending.push_back(V->lhs());
    else
      Grows = false;
  }
  return Grows;
}

bool runsOnceIn(const Point &P, const Loop &L) {
  auto Meets = [&](const Value *Moving, const Value *Fixed) {
    const Value *Core = splitOffset(Moving).first;
    return Core && countsUp(Core, L) && !variesIn(Fixed, L);
  };
  const llvm::SmallVector<const Value *> Tests = testsIn(P, L);
  return follows(L.Continues, false, Tests) ||
         llvm::any_of(Tests, [&](const Value *Test) {
           return Test->is(Op::Equal) && (Meets(Test->lhs(), Test->rhs()) ||
                                          Meets(Test->rhs(), Test->lhs()));
         });
}

bool hasBarrier(const KernelModel &Model, unsigned From, unsigned To) {
  return llvm::any_of(Model.Effects, [&](const Effect &E) {
    return E.Kind == EffectKind::Barrier && From < E.At.Order &&
           E.At.Order < To;
  });
}

bool mayDiverge(const Point &P, const KernelModel &Model) {
  return P.Guard && Model.variation(P.Guard) >= Variation::Thread;
}

/// The end that the only test of \p L has, but for a constant.
static const Value *boundOf(const Loop &L) {
  const bool Negated = L.Continues->is(Op::Not);
  const Value *Test = Negated ? L.Continues->operand() : L.Continues;
  return Test->is(Op::Less)
             ? splitOffset(Negated ? Test->lhs() : Test->rhs()).first
             : nullptr;
}

/// The constant of `Of Kind constant`, if \p V is that; otherwise zero.
static int64_t constantIn(const Value *V, Op Kind, const Value *Of) {
  return V->is(Kind) && V->lhs() == Of && V->rhs()->is(Op::Constant)
             ? V->rhs()->Imm
             : 0;
}

static bool testsAlignment(const Value *Test) {
  return llvm::any_of(conjuncts(Test), [](const Value *Part) {
    return Part->is(Op::Equal) && Part->rhs()->isConstant(0) &&
           (Part->lhs()->is(Op::Rem) || Part->lhs()->is(Op::And)) &&
           Part->lhs()->rhs()->is(Op::Constant);
  });
}

/// Whether \p Start is, or adds to, \p Bound rounded down to a short step.
static bool isRoundedDown(const Value *Start, const Value *Bound) {
  constexpr int64_t LongestStep = 32;
  auto IsShort = [](int64_t Step) { return Step > 1 && Step <= LongestStep; };
  switch (Start->Kind) {
  case Op::Add:
    return isRoundedDown(Start->lhs(), Bound) ||
           isRoundedDown(Start->rhs(), Bound);
  case Op::Select:
    return testsAlignment(Start->condition()) &&
           isRoundedDown(Start->ifTrue(), Bound);
  case Op::AfterLoop:
    return (!Start->operand()->is(Op::Phi) || Start->operand()->step()) &&
           boundOf(*Start->InLoop) == Bound;
  case Op::Mul:
    return IsShort(constantIn(Start->lhs(), Op::Div, Bound)) &&
           Start->rhs() == Start->lhs()->rhs();
  case Op::Sub:
    return Start->lhs() == Bound &&
           IsShort(constantIn(Start->rhs(), Op::Rem, Bound));
  default:
    return IsShort(
        *applyOperator(Op::Sub, 0, constantIn(Start, Op::And, Bound)));
  }
}

bool isRemainderLoop(const Loop &L) {
  const Value *Bound = L.Continues->is(Op::Less) ? boundOf(L) : nullptr;
  const Value *Index = Bound ? L.Continues->lhs() : nullptr;
  return Bound &&
         isRoundedDown(Index->is(Op::Phi) ? Index->initial() : Index, Bound);
}

} // namespace warplint
