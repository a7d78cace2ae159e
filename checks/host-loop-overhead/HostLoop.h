// What one loop in host code does in each trip.

#ifndef WARPLINT_CHECKS_HOST_LOOP_OVERHEAD_HOSTLOOP_H
#define WARPLINT_CHECKS_HOST_LOOP_OVERHEAD_HOSTLOOP_H

#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

struct HostLoop {
  /// \p Node must be a loop.
  HostLoop(const clang::Stmt &Node, const clang::FunctionDecl &Function);
  /// The body of \p Callee, as \p Call in \p Outer runs it.
  HostLoop(const HostLoop &Outer, const clang::CallExpr &Call,
           const clang::FunctionDecl &Callee);

  /// Whether \p E may be another in the next trip.
  bool varies(const clang::Expr &E) const;
  /// Whether it depends on the Counter.
  bool followsCounter(const clang::Expr &E) const;

  const clang::Stmt &Node;
  const clang::FunctionDecl &Function;
  /// The variable that a `for` steps by one.
  const clang::VarDecl *Counter = nullptr;
  std::optional<int64_t> Trips;
  /// In order. Calls has those to the CUDA runtime and libraries, and Helpers
  /// those to the user's functions; neither has what only checks an error.
  llvm::SmallVector<const clang::CUDAKernelCallExpr *, 2> Launches;
  llvm::SmallVector<const clang::CallExpr *, 4> Calls, Helpers;
  /// The calls that only some trips make, or that an inner loop repeats.
  llvm::DenseSet<const clang::Stmt *> Irregular;
  llvm::SmallVector<const clang::VarDecl *, 2> Variables;
  /// It has an inner loop, or calls what may take any time.
  bool DoesMore = false;

private:
  void read(const clang::Stmt &Body);
  void readCall(const clang::CallExpr &Call);
  void readHeader();
  bool mentions(const clang::Expr &E,
                llvm::function_ref<bool(const clang::ValueDecl &)> Holds,
                unsigned Depth = 0) const;

  llvm::DenseSet<const clang::ValueDecl *> Changed;
};

/// Empty if it has none.
llvm::StringRef calleeName(const clang::CallExpr &Call);

/// The variable or field that `&p`, `p + i` or `p[i]` starts from.
const clang::ValueDecl *baseOf(const clang::Expr &E);

} // namespace warplint

#endif
