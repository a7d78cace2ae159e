// Tells whether two parses have the same host code. Comments, lines and device
// code do not bear on it.

#ifndef WARPLINT_HOST_HOSTHASH_H
#define WARPLINT_HOST_HOSTHASH_H

#include "clang/AST/Stmt.h"

namespace warplint {

using NodeSet = llvm::DenseSet<const void *>;

/// Visits the host's code below \p Root, but not what is in \p Skipped.
void forEachHostNode(const clang::Stmt &Root, const NodeSet &Skipped,
                     llvm::function_ref<void(const clang::Stmt &)> Visit);

/// Of those nodes, and of the globals' initialisers that they name.
uint64_t hashOfHostCode(const clang::Stmt &Root, const NodeSet &Skipped,
                        const clang::ASTContext &Context);

} // namespace warplint

#endif
