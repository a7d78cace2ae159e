// Launches written as `kernel << <grid, block >> > ()`.

#ifndef WARPLINT_DIALECT_CHEVRONS_H
#define WARPLINT_DIALECT_CHEVRONS_H

namespace clang {
class Preprocessor;
} // namespace clang

namespace warplint {

/// Formatters that do not know CUDA split the chevrons, which nvcc accepts and
/// Clang does not. This has \p PP read the user's files with them joined. Every
/// other character keeps its offset.
void joinSplitChevrons(clang::Preprocessor &PP);

} // namespace warplint

#endif
