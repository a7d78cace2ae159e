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

bool mayDiverge(const Point &P, const KernelModel &Model) {
  return P.Guard && Model.variation(P.Guard) >= Variation::Thread;
}

} // namespace warplint
