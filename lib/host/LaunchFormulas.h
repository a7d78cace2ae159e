// Parts a host function into its launches' sizes, which a trial can follow, and
// the rest, which an edit that is tried must leave alone.

#ifndef WARPLINT_HOST_LAUNCHFORMULAS_H
#define WARPLINT_HOST_LAUNCHFORMULAS_H

#include "record/Formula.h"
#include "clang/AST/Decl.h"

namespace warplint {

struct HostParts {
  /// In the order of the text, with those of its lambdas.
  std::vector<LaunchFormula> Launches;
  /// A hash of the rest.
  uint64_t Rest = 0;
};

HostParts partHostFunction(const clang::FunctionDecl &Function);

} // namespace warplint

#endif
