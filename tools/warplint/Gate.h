// Narrows a report to what is new, by a baseline or a git revision.

#ifndef WARPLINT_TOOLS_GATE_H
#define WARPLINT_TOOLS_GATE_H

#include "report/Baseline.h"
#include "report/Changes.h"
#include "tools/warplint/Options.h"

namespace warplint {

class Gate {
public:
  /// Reads what the options name, so that a mistake shows before any linting.
  static llvm::Expected<Gate> open(const Options &Given);

  /// Takes the old findings out of \p R, or writes the baseline. Adds what
  /// there is to say about that to \p Remarks. \p Unshown are the findings that
  /// were hidden or filtered out.
  llvm::Error apply(Report &R, llvm::ArrayRef<Finding> Unshown,
                    const Project &Linted, Arguments &Remarks);

private:
  explicit Gate(const Options &Given) : Given(&Given) {}

  llvm::Error write(Report &R, llvm::ArrayRef<Finding> Unshown,
                    const Project &Linted, Arguments &Remarks);

  const Options *Given;
  std::optional<Baseline> Known;
  std::optional<Changes> Changed;
};

} // namespace warplint

#endif
