// A macro for the head of a grid-stride loop, as `CUDA_KERNEL_LOOP(i, n)` is.
// It expands to one of these, of which PyTorch has the second:
//
//   for (int i = number; i < (n); i += threads)
//   int64_t j = number; for (int i = j; j < (n); j += threads, i = j)

#ifndef WARPLINT_REWRITE_GRIDSTRIDEMACRO_H
#define WARPLINT_REWRITE_GRIDSTRIDEMACRO_H

#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"

namespace warplint {

struct GridStrideMacro {
  /// All that it expands to.
  clang::SourceRange Tokens;
  const clang::VarDecl *Counter = nullptr;
  const clang::Expr *Bound = nullptr;
  /// The thread's number, and the number of threads.
  const clang::Expr *Number = nullptr, *Count = nullptr;
};

std::optional<GridStrideMacro>
gridStrideMacroOf(const clang::ForStmt &For, const clang::ParentMap &Parents);

} // namespace warplint

#endif
