// The kernel instantiations that errors in host code have cost.

#ifndef WARPLINT_INTERPRET_LOSTINSTANTIATIONS_H
#define WARPLINT_INTERPRET_LOSTINSTANTIATIONS_H

#include "dialect/ParseLog.h"
#include "clang/AST/Decl.h"

namespace warplint {

struct LostInstantiation {
  /// Where a template is named that is a kernel, or leads to one.
  clang::SourceLocation Location;
  std::string Name;
  const ParseError *Cause = nullptr;
};

/// Clang drops a statement or a call that it cannot compile, and says nothing
/// of the templates in it. So this looks for their names among the words that
/// the parser was given, and not in its tree. \p Functions are all of the
/// user's, templates and instantiations too.
std::vector<LostInstantiation>
findLostInstantiations(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                       const ParseLog &Log);

} // namespace warplint

#endif
