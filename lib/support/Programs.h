// Runs other programs.

#ifndef WARPLINT_SUPPORT_PROGRAMS_H
#define WARPLINT_SUPPORT_PROGRAMS_H

#include "support/Text.h"

namespace warplint {

struct Launching {
  /// Nothing lets the program read warplint's own input.
  std::optional<llvm::StringRef> Input = "";
  /// Zero sets no limit.
  unsigned Seconds = 0;
  /// Its errors go into Output, in their order.
  bool JoinsErrors = false;
};

struct Finished {
  /// Negative if it did not start, was killed or ran out of time.
  int Status = 0;
  std::string Output, Errors;
};

/// Runs \p Program with the words of \p Line after the first. It fails only if
/// there is no room for the output.
llvm::Expected<Finished> runProgram(llvm::StringRef Program,
                                    const Arguments &Line,
                                    const Launching &How = {});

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
