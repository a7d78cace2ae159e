// The fingerprint by which GitHub's code scanning follows an alert.

#ifndef WARPLINT_OUTPUT_LINEHASHES_H
#define WARPLINT_OUTPUT_LINEHASHES_H

#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace warplint {

/// The `primaryLocationLineHash` of each line of \p Text, from the first.
std::vector<std::string> lineHashes(llvm::StringRef Text);

} // namespace warplint

#endif
