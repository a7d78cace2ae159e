// The macros by which code tells which compiler builds it.

#ifndef WARPLINT_DIALECT_HOSTMACROS_H
#define WARPLINT_DIALECT_HOSTMACROS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// Under nvcc, code sees GCC's `__GNUC__` and no `__clang__`. System headers
/// would then use what only GCC has, so this has \p PP show GCC's macros to the
/// user's files and Clang's to the rest. It starts once nvcc_dialect.h has
/// named the version. That header also hides `__CUDA__`, which this shows to
/// the system headers that name `__assert_fail`.
void showHostMacros(clang::Preprocessor &PP);

} // namespace warplint

#endif
