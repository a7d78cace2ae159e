// Where a kernel reads threadIdx, blockIdx, blockDim and gridDim. An edit that
// gives the threads other work must see every such place.

#ifndef WARPLINT_REWRITE_THREADINDICES_H
#define WARPLINT_REWRITE_THREADINDICES_H

#include "ast/WrittenCode.h"
#include "model/KernelModel.h"
#include "prove/Proof.h"
#include "clang/AST/ExprCXX.h"

namespace warplint {

/// Such as `blockIdx.y`.
struct IndexUse {
  /// ThreadIdx, BlockIdx, BlockDim or GridDim.
  Op Is = Op::ThreadIdx;
  unsigned Axis = 0;
  const clang::MSPropertyRefExpr *Node = nullptr;
};

/// Nothing unless \p E is one, but for parentheses and conversions.
std::optional<IndexUse> indexUseOf(const clang::Expr &E);

/// The uses that make up a thread's number, and the number of threads.
constexpr size_t IndicesOfNumber = 3, IndicesOfCount = 2;

/// Whether \p E is `blockIdx.x * blockDim.x + threadIdx.x`, in any order.
bool isThreadNumber(const clang::Expr &E);
/// Whether it is `gridDim.x * blockDim.x`.
bool isThreadCount(const clang::Expr &E);

/// The uses in the kernel's own text. Proves that there is no other, and that
/// in every build the kernel does only what \p Model has.
std::vector<IndexUse> allIndexUses(const KernelModel &Model, WrittenCode &Code,
                                   Proof &Holds);

/// Proves that it does not matter which threads make up a warp.
void requireNoLaneWork(const KernelModel &Model, Proof &Holds);

/// The variable that the kernel's body declares as its thread's number, if any.
const clang::VarDecl *threadNumberOf(const clang::FunctionDecl &Kernel);

} // namespace warplint

#endif
