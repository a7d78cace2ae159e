// Kernels that only run a lambda or functor of the user's.

#ifndef WARPLINT_INTERPRET_LAUNCHERS_H
#define WARPLINT_INTERPRET_LAUNCHERS_H

#include "ast/TypeLayout.h"
#include "model/KernelModel.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {

/// The user's lambdas and functors among one kernel's template arguments.
class Functors {
public:
  explicit Functors(const clang::FunctionDecl &Kernel);

  bool empty() const { return Classes.empty(); }
  const clang::CXXRecordDecl &front() const { return *Classes.front(); }
  /// Whether calling \p Function runs one of them.
  bool isBody(const clang::FunctionDecl &Function) const;

  /// What the user calls \p Part of \p Parameter: a capture or a functor's
  /// member by its own name, and a view's pointer by the view's.
  Name nameOf(const clang::ParmVarDecl &Parameter, const Leaf &Part,
              TypeLayout &Layout) const;

private:
  llvm::SmallSetVector<const clang::CXXRecordDecl *, 2> Classes;
};

} // namespace warplint

#endif
