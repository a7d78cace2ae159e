#include "checks/atomic-contention/Contention.h"
#include "warp/WarpCost.h"
#include "clang/AST/Expr.h"

namespace warplint {

/// Fewer gain too little from adding up first.
constexpr unsigned MinLanes = 8;

static bool addsReals(const Access &A) {
  const auto *Call = A.Kind == AccessKind::Atomic && !A.Joinable && A.Target
                         ? clang::dyn_cast<clang::CallExpr>(A.At.Node)
                         : nullptr;
  const clang::FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() &&
         Callee->getName().contains_insensitive("add");
}

static bool isPickedByData(const Access &A, const KernelModel &Model,
                           Warp &In) {
  for (const Value *Guard = A.At.Guard; Guard; Guard = Guard->outerGuard())
    if (Model.variation(Guard->condition()) >= Variation::Thread &&
        !In.evaluate(Guard->condition()).Known)
      return true;
  return false;
}

std::vector<Contention> findContention(const KernelModel &Model) {
  std::vector<Contention> Result;
  if (llvm::none_of(Model.Accesses, addsReals))
    return Result;
  for (WarpSample &Sample : samplesOf(Model)) {
    for (const Access &A : llvm::make_filter_range(Model.Accesses, addsReals)) {
      const auto Warps = Sample.making(A);
      unsigned Least = Warps.empty() ? 0 : WarpSize;
      for (Warp *In : Warps)
        Least = std::min(Least, static_cast<unsigned>(
                                    WarpRequest(In->evaluate(A.Address),
                                                In->active(A.At.Guard), A.Width)
                                        .meetingLanes()));
      const bool Uniform = Model.variation(A.Address) <= Variation::Warp;
      // A quotient by a run-time value may be another for every lane.
      if (Least < MinLanes || !Model.isLive(A) ||
          (!Uniform && !Sample.spreadIsCertain(A, *Warps.front())) ||
          (!Uniform && Warps.front()->evaluate(A.Address).Assumed &&
           Least == WarpSize))
        continue;
      Contention C{&A, Sample.Config, Least,
                   Model.variation(A.Address) <= Variation::Block &&
                       A.isIn(Space::Global),
                   isPickedByData(A, Model, *Warps.front())};
      for (const Loop *L = A.At.InLoop; L && !variesIn(A.Address, *L) &&
                                        within(Model.Effects, *L).size() == 1;
           L = L->At.InLoop)
        C.Invariant.push_back(L);
      Result.push_back(std::move(C));
    }
  }
  return Result;
}

} // namespace warplint
