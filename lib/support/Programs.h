// Asks another program a question.

#ifndef WARPLINT_SUPPORT_PROGRAMS_H
#define WARPLINT_SUPPORT_PROGRAMS_H

#include "support/Text.h"

namespace warplint {

/// What \p Line prints. Its program is sought on PATH, and then beside
/// warplint.
llvm::Expected<std::string> outputOf(const Arguments &Line,
                                     llvm::StringRef Input = "");

/// The same for one of warplint's own Python scripts. Nothing of the user's is
/// on its import path.
llvm::Expected<std::string> outputOfScript(llvm::StringRef Name,
                                           const Arguments &Words,
                                           llvm::StringRef Input = "");

} // namespace warplint

#endif
