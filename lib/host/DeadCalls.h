// Calls in host code that constant conditions keep from running, as in the
// cases of a dispatch macro that do not apply to one element type.

#ifndef WARPLINT_HOST_DEADCALLS_H
#define WARPLINT_HOST_DEADCALLS_H

#include "clang/AST/Expr.h"
#include "clang/AST/ParentMap.h"
#include <map>

namespace warplint {

class DeadCalls {
public:
  /// Whether an `if`, `?:` or `switch` of \p Function never gets to \p Call.
  bool isDead(const clang::Expr &Call, const clang::FunctionDecl &Function);

private:
  std::map<const clang::FunctionDecl *, clang::ParentMap> Parents;
};

} // namespace warplint

#endif
