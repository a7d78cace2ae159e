// Kernels whose threads work alone on items below a bound, so that an edit may
// launch other threads. They have one of three forms:
//
//   for (int i = number; i < n; i += threads) ...
//   int i = number; if (i < n) ...
//   int i = number; if (i >= n) return; ...

#ifndef WARPLINT_REWRITE_WORKITEMS_H
#define WARPLINT_REWRITE_WORKITEMS_H

#include "rewrite/CountedLoop.h"
#include "rewrite/ThreadIndices.h"

namespace warplint {

/// Enough for the largest GPUs.
constexpr int64_t FillingThreads = 1 << 18, UsualBlock = 256;

class WorkItems {
public:
  /// Nothing else may be called unless the proof stands.
  WorkItems(const KernelModel &Model, UseClassifier &Uses, Editor &Edits);

  /// Whether the item is `blockIdx.x`, as it may be in blocks of one thread.
  bool isByBlock() const { return ByBlock; }
  /// Makes it the thread's number.
  void numberByThread();

  /// Makes it a grid-stride loop, with lines that every thread runs around it.
  void loopBetween(llvm::ArrayRef<std::string> Before,
                   std::vector<std::string> After);

private:
  void readLoop(const Loop &L, size_t Indices);
  void readGuard(size_t Indices);
  void requireOnlyRead(const clang::VarDecl &Variable);

  const KernelModel &Model;
  UseClassifier &Uses;
  Editor &Edits;
  Proof &Holds;
  llvm::ArrayRef<clang::Stmt *> Lines;
  /// The loop, or else the rest.
  const clang::Stmt *For = nullptr;
  const clang::DeclStmt *Declaration = nullptr;
  const clang::VarDecl *Item = nullptr;
  const clang::IfStmt *Guard = nullptr;
  const clang::BinaryOperator *Test = nullptr;
  bool ByBlock = false;
};

/// The side of the grid that \p Counted steps by, in threads or in blocks.
/// Proves that none of the kernel's other \p Indices depends on that side.
unsigned gridStrideAxis(const CountedLoop &Counted,
                        llvm::ArrayRef<IndexUse> Indices,
                        const clang::FunctionDecl &Kernel, Proof &Holds);

} // namespace warplint

#endif
