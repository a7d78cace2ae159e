// Lints a project, and narrows its findings by the settings and the gate.

#ifndef WARPLINT_TOOLS_EXAMINE_H
#define WARPLINT_TOOLS_EXAMINE_H

#include "tools/warplint/Options.h"

namespace warplint {

struct Examined {
  Project Linted;
  Report Shown;
  /// The pedantic ones, and those and all that the gate has held back.
  std::vector<Finding> Hidden, Unshown;
  Arguments Remarks;
};

llvm::Expected<Examined> examine(const Options &Given);

} // namespace warplint

#endif
