// Where the unit's host and device code get their pointers from.

#ifndef WARPLINT_REWRITE_POINTERORIGINS_H
#define WARPLINT_REWRITE_POINTERORIGINS_H

#include "prove/Proof.h"
#include "clang/AST/Expr.h"

namespace warplint {

/// It follows arguments, assignments and results, in any order of execution.
/// What comes from a library or another unit is not known to be misaligned.
class PointerOrigins {
public:
  explicit PointerOrigins(clang::ASTContext &Context);

  /// Why a caller may pass what is no multiple of \p Bytes.
  MaybeObstacle misaligned(const clang::ParmVarDecl &Parameter,
                           int64_t Bytes) const;

  /// Why a caller may pass pointers into one buffer for both.
  MaybeObstacle related(const clang::ParmVarDecl &First,
                        const clang::ParmVarDecl &Second) const;

private:
  /// Every expression that has a part in what is passed for \p Parameter.
  std::vector<const clang::Expr *>
  of(const clang::ParmVarDecl &Parameter) const;

  class Collector;
  using Sources = llvm::DenseMap<const clang::Decl *,
                                 llvm::SmallVector<const clang::Expr *, 1>>;

  /// To parameters; and to variables, fields and functions' results.
  Sources Passed, Assigned;
  const clang::ASTContext &Context;
};

} // namespace warplint

#endif
