// Keeps all paddings together within the static shared memory of every kernel.

#ifndef WARPLINT_CHECKS_SHARED_BANK_CONFLICT_SHAREDBUDGET_H
#define WARPLINT_CHECKS_SHARED_BANK_CONFLICT_SHAREDBUDGET_H

#include "ast/WrittenCode.h"
#include "model/KernelModel.h"
#include "rewrite/Repair.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {

class SharedBudget {
public:
  /// Call it for every kernel, also for one that has no conflict.
  void add(const KernelModel &Model);

  /// Takes room for \p Elements more in each row of the tile declared at \p
  /// Tile, unless some kernel may not have it.
  MaybeObstacle take(clang::SourceLocation Tile, int64_t Elements,
                     WrittenCode &Code);

private:
  struct Kernel {
    const clang::FunctionDecl *Function = nullptr;
    int64_t Bytes = 0;
    std::vector<const clang::VarDecl *> Variables;
    llvm::SetVector<const clang::FunctionDecl *> Functions;
    bool HasBrokenCode = false;
  };

  static Proof sizeIsCertain(const Kernel &K, WrittenCode &Code);

  std::vector<Kernel> Kernels;
  /// By tile and kernel, the bytes that one more element in each row takes.
  std::map<clang::SourceLocation, std::map<size_t, int64_t>> Columns;
};

} // namespace warplint

#endif
