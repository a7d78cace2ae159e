// Passes what one unit knows to the others that need it.

#ifndef WARPLINT_DRIVER_LINKING_H
#define WARPLINT_DRIVER_LINKING_H

#include "finding/Report.h"
#include "project/Project.h"

namespace warplint {

/// What one unit is told before it is linted again.
struct Imports {
  std::vector<Offer> Launches, Functions;
  /// Templates in headers that no unit instantiates, for this one to try.
  std::vector<Location> Templates;
  /// It is the only unit, so it need not wait to hear which those are.
  bool TriesAll = false;

  bool empty() const {
    return Launches.empty() && Functions.empty() && Templates.empty();
  }
  /// All of it, for the key of the unit's result.
  std::string text() const;
};

/// For each of \p Jobs, from \p Reports, which each made on its own. A database
/// may hold several programs, so of the units that define a symbol, the one
/// whose folder is nearest is taken; of two as near, neither is.
std::vector<Imports> link(llvm::ArrayRef<Job> Jobs,
                          llvm::ArrayRef<Report> Reports);

} // namespace warplint

#endif
