// Narrows a report to what is new, by a baseline or a git revision.

#ifndef WARPLINT_GATE_GATE_H
#define WARPLINT_GATE_GATE_H

#include "driver/RunOptions.h"
#include "gate/Baseline.h"
#include "gate/Changes.h"

namespace warplint {

struct GateOptions {
  std::string Baseline, WriteBaseline, Diff;
  bool AllowPartial = false;
};

class Gate {
public:
  /// Reads what the options name, so that a mistake shows before any linting.
  static llvm::Expected<Gate> open(const GateOptions &Given,
                                   const RunOptions &Run);

  /// Takes the old findings out of \p R, or writes the baseline. Adds what
  /// there is to say about that to \p Remarks. \p Unshown are the findings that
  /// were hidden or filtered out.
  llvm::Error apply(Report &R, llvm::ArrayRef<Finding> Unshown,
                    const Project &Linted, Arguments &Remarks);

private:
  Gate(const GateOptions &Given, const RunOptions &Run)
      : Given(&Given), Run(&Run) {}

  llvm::Error write(Report &R, llvm::ArrayRef<Finding> Unshown,
                    const Project &Linted, Arguments &Remarks);

  const GateOptions *Given;
  const RunOptions *Run;
  std::optional<Baseline> Known;
  std::optional<Changes> Changed;
};

} // namespace warplint

#endif
