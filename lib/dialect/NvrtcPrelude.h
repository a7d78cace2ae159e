// Lets the toolkit's headers be read without a C library, as NVRTC has them.

#ifndef WARPLINT_DIALECT_NVRTCPRELUDE_H
#define WARPLINT_DIALECT_NVRTCPRELUDE_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// Whether nvrtc_prelude.h asks for that, where \p PP is now.
bool skipsMissing(clang::Preprocessor &PP);

void skipMissingInPrelude(clang::Preprocessor &PP);

} // namespace warplint

#endif
