// Macros written as `#define UNROLL #pragma unroll`.

#ifndef WARPLINT_DIALECT_PRAGMAMACROS_H
#define WARPLINT_DIALECT_PRAGMAMACROS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// nvcc preprocesses to text and reads that again, so such a macro works there.
/// This has \p PP define it with `_Pragma` instead.
void acceptPragmaMacros(clang::Preprocessor &PP);

} // namespace warplint

#endif
