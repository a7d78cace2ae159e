// Which entries of a baseline a run can speak for.

#ifndef WARPLINT_GATE_RUNSCOPE_H
#define WARPLINT_GATE_RUNSCOPE_H

#include "driver/Settings.h"
#include "gate/Baseline.h"
#include "project/ProjectFile.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

class RunScope {
public:
  RunScope(const Report &R, const Project &Linted, const RunOptions &Given);

  /// Whether the run would have seen the finding behind \p Entry, which is in
  /// \p File.
  bool covers(const Baseline::Key &Entry, const std::string &File);

private:
  bool hasEveryUnitOf(const std::string &File) const;

  const Report &R;
  const RunOptions &Given;
  Settings Checks;
  ProjectFiles Projects;
  /// Units that ran only for the sake of their headers.
  llvm::StringSet<> Partly;
  /// By a function's name, the files in which one was analysed.
  llvm::StringMap<llvm::StringSet<>> Analysed;
};

} // namespace warplint

#endif
