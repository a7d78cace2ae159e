// An edit of the user's files, with its proof.

#ifndef WARPLINT_REWRITE_REPAIR_H
#define WARPLINT_REWRITE_REPAIR_H

#include "prove/Proof.h"
#include "clang/Basic/Diagnostic.h"
#include <memory>

namespace warplint {

struct Repair {
  /// Completes "--fix will ...".
  std::string Description;
  Proof Holds;
  /// None if the proof is refused.
  std::vector<clang::FixItHint> Edits;
  /// See Fix::OfKernel.
  bool OfKernel = false;

  bool isSafe() const { return !Edits.empty() && Holds.assumptions().empty(); }
};

/// Many warnings may share one. Null where the advice is not mechanical.
using SharedRepair = std::shared_ptr<const Repair>;

} // namespace warplint

#endif
