#include "model/Atomics.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

static bool callsAtomic(const Access &A, llvm::StringRef Part) {
  const auto *Call = A.Kind == AccessKind::Atomic && A.Target
                         ? clang::dyn_cast<clang::CallExpr>(A.At.Node)
                         : nullptr;
  const clang::FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Callee->getIdentifier() &&
         Callee->getName().contains_insensitive(Part);
}

bool isAtomic(const Point &P, const KernelModel &Model) {
  return llvm::any_of(Model.Accesses, [&](const Access &A) {
    return A.At.Node == P.Node && A.Kind == AccessKind::Atomic;
  });
}

bool isTrap(const Point &P, const KernelModel &Model) {
  return llvm::any_of(Model.Syncs, [&](const Sync &S) {
    return S.At.Node == P.Node && S.Kind == SyncKind::Trap;
  });
}

bool isCasUpdate(const Access &A) {
  return callsAtomic(A, "cas") && A.Data->is(Op::Phi) &&
         A.Data->InLoop == A.At.InLoop;
}

static std::vector<const Access *> findAtomicSums(const KernelModel &Model) {
  llvm::DenseSet<std::pair<const clang::Stmt *, const InlinedCall *>> Used;
  for (const Unknown &U : Model.Unknowns)
    if (Model.isLive(U.Result))
      Used.insert({U.At.Node, U.At.In});
  std::vector<const Access *> Sums;
  for (const Access &A : Model.Accesses)
    if (callsAtomic(A, "add") && Model.isLive(A) &&
        !Used.contains({A.At.Node, A.At.In}))
      Sums.push_back(&A);
  return Sums;
}

const std::vector<const Access *> &atomicSumsOf(const KernelModel &Model) {
  return Model.analysis<findAtomicSums>();
}

} // namespace warplint
