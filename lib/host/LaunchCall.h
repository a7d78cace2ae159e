// The expressions that one launch is made of, however it is written.

#ifndef WARPLINT_HOST_LAUNCHCALL_H
#define WARPLINT_HOST_LAUNCHCALL_H

#include "host/HostWrites.h"

namespace warplint {

struct LaunchCall {
  /// An argument, or a field of a configuration.
  struct Shape {
    const clang::Expr *Whole = nullptr;
    const clang::FieldDecl *Field = nullptr;

    /// From Whole to one side of a dim3.
    llvm::SmallVector<Selector, 2> pathTo(size_t Axis) const;
  };

  /// \p Call is a `<<<>>>`, cudaLaunchKernel or its kin, or any call that is
  /// given a kernel.
  explicit LaunchCall(const clang::CallExpr &Call);

  const clang::Expr *Kernel = nullptr;
  Shape Grid, Block, SharedBytes;
  llvm::ArrayRef<const clang::Expr *> Arguments;
  /// Or an array of pointers to them.
  const clang::Expr *Addresses = nullptr;

private:
  void findShapes(llvm::ArrayRef<const clang::Expr *> Given);
};

bool mayBeKernel(const clang::Expr *E);
/// The record that \p T is or points to, if any.
const clang::RecordDecl *recordOf(clang::QualType T);
bool isDim3(clang::QualType T);

} // namespace warplint

#endif
