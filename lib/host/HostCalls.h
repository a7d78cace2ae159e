// What a call in host code does with the device, and whom it calls.

#ifndef WARPLINT_HOST_HOSTCALLS_H
#define WARPLINT_HOST_HOSTCALLS_H

#include "clang/AST/ExprCXX.h"

namespace warplint {

/// Whether \p Call, to a library's \p Callee, surely returns without waiting
/// for the device.
bool returnsAtOnce(const clang::FunctionDecl &Callee, const clang::Stmt &Call);

/// cudaLaunchKernel and its kin.
bool isLaunchCall(const clang::FunctionDecl &Callee);

/// The class that the \p Object of a call in \p Caller was made as, if that is
/// plain. \p This is the same for Caller's own object. Each may be null.
const clang::CXXRecordDecl *dynamicClass(const clang::Expr &Object,
                                         const clang::FunctionDecl &Caller,
                                         const clang::CXXRecordDecl *This);

/// Without the ending that `--default-stream per-thread` gives CUDA's calls.
llvm::StringRef runtimeName(const clang::FunctionDecl &Callee);

} // namespace warplint

#endif
