// Checks that a unit means the same when libraries are read ahead of it.

#ifndef WARPLINT_PROJECT_EARLYHEADERS_H
#define WARPLINT_PROJECT_EARLYHEADERS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <functional>
#include <memory>

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// Follows \p PP as it precompiles the system headers \p Early. Once it has,
/// the result gives the text that watchEarlyHeaders needs.
std::function<std::string()>
recordEarlyHeaders(clang::Preprocessor &PP, llvm::ArrayRef<std::string> Early);

/// Follows the parse of a unit. The result ends up true if the unit includes
/// all the headers of \p Record itself, and has by then no error, and no macro
/// that one could respond to.
std::shared_ptr<const bool> watchEarlyHeaders(clang::Preprocessor &PP,
                                              llvm::StringRef Record);

} // namespace warplint

#endif
