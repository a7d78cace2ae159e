// The constants that host code has in its variables.

#ifndef WARPLINT_HOST_HOSTVALUES_H
#define WARPLINT_HOST_HOSTVALUES_H

#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"

namespace warplint {

/// A variable has the value of the last write that always comes before its use,
/// unless another may come in between. Later writes are not looked at, so in a
/// loop the value is that of the first iteration.
class HostValues {
public:
  using Number = std::optional<int64_t>;

  explicit HostValues(const clang::FunctionDecl &Function);

  Number integer(const clang::Expr &E) { return evaluate(&E, Scalar); }
  Number axis(const clang::Expr &Dim3, int Axis) {
    return evaluate(&Dim3, Axis);
  }

  /// The expression that gave \p E its value, looking through casts, copies,
  /// `&` and variables.
  const clang::Expr *origin(const clang::Expr &E);

  /// What was last assigned to \p Field of the variable that \p E names or
  /// points to; null if that is not known.
  const clang::Expr *field(const clang::Expr &E, llvm::StringRef Field);

private:
  /// Stands for a whole integer where an axis of a dim3 could.
  static constexpr int Scalar = -1;

  struct Definition {
    const clang::Expr *Source = nullptr;
    /// Source is the value of one field, and not of the variable.
    bool OfField = false;
  };

  Number evaluate(const clang::Expr *E, int Axis);
  Definition definition(const clang::DeclRefExpr &Use, llvm::StringRef Field);
  bool dominates(const clang::Stmt *Write, const clang::Stmt *Use) const;

  const clang::ASTContext &Context;
  clang::ParentMap Parents;
  /// In the order of the text.
  llvm::DenseMap<const clang::Decl *, std::vector<const clang::DeclRefExpr *>>
      Uses;
  unsigned Depth = 0, Steps = 0;
};

} // namespace warplint

#endif
