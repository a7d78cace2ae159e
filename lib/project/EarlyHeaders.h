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

/// Follows \p PP as it precompiles the system headers \p Early, on top of a
/// preamble whose record is \p Base. Once it has, the result gives the record
/// of both, which watchEarlyHeaders needs.
std::function<std::string()>
recordEarlyHeaders(clang::Preprocessor &PP, llvm::ArrayRef<std::string> Early,
                   llvm::StringRef Base);

/// How many preambles, one on top of another, \p Record stands for.
size_t layersIn(llvm::StringRef Record);

struct EarlyVerdict {
  /// The unit includes all the headers itself, and has before each no error,
  /// and no macro that it could respond to.
  bool Holds = false;
  /// If not, how many of the layers may yet hold without the rest.
  size_t Layers = 0;
};

/// Follows the parse of a unit that uses the preamble of \p Record.
std::shared_ptr<const EarlyVerdict> watchEarlyHeaders(clang::Preprocessor &PP,
                                                      llvm::StringRef Record);

} // namespace warplint

#endif
