// Narrows a report to what is new, by a baseline or a git revision.

#ifndef WARPLINT_TOOLS_GATE_H
#define WARPLINT_TOOLS_GATE_H

#include "report/Baseline.h"
#include "report/Changes.h"
#include "tools/warplint/Options.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

class Gate {
public:
  /// Reads what the options name, so that a mistake shows before any linting.
  static llvm::Expected<Gate> open(const Options &Given);

  /// Takes the old findings out of \p R, or writes the baseline. Adds what
  /// there is to say about that to \p Remarks.
  llvm::Error apply(Report &R, llvm::ArrayRef<Finding> Hidden,
                    const Project &Linted, Arguments &Remarks);

private:
  explicit Gate(const Options &Given) : Given(&Given) {}

  bool covers(const Baseline::Key &Entry, const Report &R) const;
  llvm::Error write(Report &R, Arguments &Remarks);

  const Options *Given;
  /// Units that ran only for the sake of their headers.
  llvm::StringSet<> Partly;
  std::optional<Baseline> Known;
  std::optional<Changes> Changed;
};

} // namespace warplint

#endif
