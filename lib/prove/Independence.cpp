#include "prove/Independence.h"
#include "clang/AST/OperationKinds.h"

namespace warplint {

static bool dependsOn(const Value *Root, const Value *Phi) {
  bool Found = false;
  walk(Root, [&](const Value *V) {
    Found |= V == Phi;
    return !Found && V->Id > Phi->Id;
  });
  return Found;
}

/// Whether \p V is \p Phi, combined with other values in an order that is free.
static bool reduces(const Value *V, const Value *Phi, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 12;
  if (V == Phi || Depth > MaxDepth)
    return V == Phi;
  auto Keeps = [&](const Value *Part) { return reduces(Part, Phi, Depth + 1); };
  if (V->is(Op::AfterLoop))
    return Keeps(V->operand());
  if (V->is(Op::Phi))
    return Keeps(V->initial()) && reduces(V->next(), V, Depth + 1);
  if (V->is(Op::Select))
    return llvm::all_of(
        std::array{V->ifTrue(), V->ifFalse()},
        [&](const Value *Arm) { return !dependsOn(Arm, Phi) || Keeps(Arm); });
  // A function of two values, such as fmaxf, has its declaration as its tag.
  const bool Combines =
      V->is(Op::Pure) ? V->Imm == clang::BO_Add || V->Imm == clang::BO_Sub ||
                            (V->Imm > clang::BO_Comma && !V->operands()[2])
                      : llvm::is_contained({Op::Add, Op::Sub, Op::Min, Op::Max,
                                            Op::And, Op::Or, Op::Xor},
                                           V->Kind);
  const Value *A = V->operands()[0], *B = V->operands()[1];
  return Combines && B &&
         (dependsOn(A, Phi) ? !dependsOn(B, Phi) && Keeps(A) : Keeps(B));
}

bool areIndependent(const Loop &L, const KernelModel &Model) {
  const llvm::ArrayRef<Access> Inside = within(Model.Accesses, L);
  for (const Value *Phi : Model.Graph.values().drop_front(L.Counter->Id + 1)) {
    if (!Phi->is(Op::Phi))
      break;
    if (Model.isLive(Phi) && !Phi->step() &&
        (!reduces(Phi->next(), Phi) || dependsOn(L.Continues, Phi) ||
         llvm::any_of(Inside, [&](const Access &A) {
           return dependsOn(A.isLoad() ? A.Address : A.Data, Phi);
         })))
      return false;
  }
  llvm::DenseMap<const Object *, const Value *> Stored;
  for (const Access &A : Inside)
    if (A.Kind == AccessKind::Store && !A.isIn(Space::Local))
      Stored[A.Target] = A.Address;
  return llvm::none_of(Inside, [&](const Access &A) {
    const Value *Written = Stored.lookup(A.Target);
    return A.isLoad() && Written && Written != A.Address;
  });
}

bool stridesByGrid(const Loop &L) {
  bool Found = false;
  walk(L.Continues, [&](const Value *V) {
    if (!V->is(Op::Phi) || V->InLoop != &L)
      return V->Id > L.Counter->Id;
    if (V->step())
      walk(V->step(), [&](const Value *Part) {
        return !(Found |= Part->is(Op::GridDim));
      });
    return false;
  });
  return Found;
}

} // namespace warplint
