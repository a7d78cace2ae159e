#include "checks/shared-race/Barrier.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "model/Variations.h"
#include "rewrite/Editor.h"

using namespace clang;

namespace warplint {

static unsigned loopsAround(const Point &P) {
  return P.InLoop ? loopsAround(P.InLoop->At) + 1 : 0;
}

/// Whether a thread passes \p P on its way from \p First to \p Second.
static bool liesBetween(const Point &P, const Point &First,
                        const Point &Second) {
  if (First.Order < Second.Order)
    return First.Order < P.Order && P.Order < Second.Order;
  return P.InLoop && P.InLoop->contains(First) && P.InLoop->contains(Second) &&
         (P.Order < Second.Order || P.Order > First.Order);
}

static bool implies(const Value *Guard, const Value *Outer) {
  while (Guard && Guard != Outer)
    Guard = Guard->outerGuard();
  return Guard == Outer;
}

static bool isReachedByAll(const Point &P, const KernelModel &Model) {
  const std::vector<Variation> &Varies = Model.analysis<computeVariations>();
  auto IsUniform = [&](const Value *V) {
    return !V || Varies[V->Id] <= Variation::Block;
  };
  for (const Loop *L = P.InLoop; L; L = L->At.InLoop)
    if (!IsUniform(L->Continues))
      return false;
  return IsUniform(P.Guard);
}

/// Other arguments or macros may bring in a way out that this model lacks.
static bool mayLeaveUnseen(const Point &Before, const KernelModel &Model,
                           WrittenCode &Code) {
  const Stmt &Place = *Before.Node;
  const FunctionDecl &Written = writtenForm(*Model.Kernel);
  if (&Written == Model.Calls.front().Function &&
      !Code.codeVaries(Written.getBody()->getSourceRange()))
    return false;
  const ParentMap &Parents = Code.parents(*Model.Calls.front().Function);
  for (const Stmt *S = Parents.getParent(&Place); S; S = Parents.getParent(S))
    if (isa<IfStmt, SwitchStmt>(S))
      return true;
  return llvm::any_of(
      ArrayRef<StringRef>{"return", "break", "continue", "goto"},
      [&](StringRef Word) {
        const auto Places = Code.mentions(Word, *Written.getBody());
        return !Places || llvm::any_of(*Places, [&](SourceLocation At) {
          return Word != "return" || Before.InLoop || At < Place.getBeginLoc();
        });
      });
}

SharedRepair addBarrier(const Race &R, const KernelModel &Model,
                        WrittenCode &Code) {
  const Point &First = R.First.Makes->At, &Second = R.Second.Makes->At;
  const ParentMap &Parents = Code.parents(*Model.Calls.front().Function);
  // In the fewest loops, and then as near the second access as may be.
  auto Rank = [&](const Point &P) {
    return std::tuple(loopsAround(P), P.Order > Second.Order, ~P.Order);
  };
  const Point *Best = nullptr;
  for (const Point &P : Model.Statements)
    if (liesBetween(P, First, Second) && (!Best || Rank(P) < Rank(*Best)) &&
        (implies(Second.Guard, P.Guard) || implies(First.Guard, P.Guard)) &&
        isReachedByAll(P, Model) && standsInBlock(*P.Node, Parents) &&
        Code.startsStatement(P.Node->getBeginLoc()))
      Best = &P;

  Editor Edits(Code);
  if (Edits.Holds.require(Best, outermostLocation(Second),
                          "no statement of the kernel between the two is sure "
                          "to be reached by every thread") &&
      Edits.Holds.require(!mayLeaveUnseen(*Best, Model, Code),
                          Best->Node->getBeginLoc(),
                          "under other template arguments or macros, some "
                          "threads may not get here"))
    Edits.addLinesBefore(*Best->Node, {"__syncthreads();"});
  Edits.Holds.assume("the accesses are meant to happen in the order written");
  return Edits.finish("add the barrier");
}

} // namespace warplint
