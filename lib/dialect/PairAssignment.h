// `pair = {}` on a __half2 or __nv_bfloat162, which nvcc accepts.

#ifndef WARPLINT_DIALECT_PAIRASSIGNMENT_H
#define WARPLINT_DIALECT_PAIRASSIGNMENT_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// To Clang, the braces may as well mean the pair's raw form. This breaks the
/// tie for the move assignment, once the type's header has been read.
void preferPairAssignment(clang::Preprocessor &PP);

} // namespace warplint

#endif
