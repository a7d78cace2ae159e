// Variables that a fix declares before a loop, to stand for places in memory.

#ifndef WARPLINT_CHECKS_COMMON_LOOPVARIABLES_H
#define WARPLINT_CHECKS_COMMON_LOOPVARIABLES_H

#include "ast/WrittenCode.h"
#include "model/KernelModel.h"
#include "clang/AST/Expr.h"

namespace warplint {

/// Whether \p Place can be written before \p Loop and mean the same.
bool isMovable(const clang::Stmt &Place, const clang::Stmt &Loop,
               clang::ASTContext &Context);

/// Whether a declaration before \p Loop means the same under any macros and
/// template arguments, and no jump can pass it.
bool canDeclareBefore(const clang::Stmt &Loop,
                      const clang::FunctionDecl &Function, WrittenCode &Code);

/// A name for what \p A accesses, which neither its file nor \p Declarations
/// has.
std::string freshName(const Access &A, llvm::StringRef Declarations,
                      const clang::SourceManager &Sources);

} // namespace warplint

#endif
