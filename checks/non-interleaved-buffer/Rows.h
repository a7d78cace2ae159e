// What else a thread's walk along its row could be.

#ifndef WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_ROWS_H
#define WARPLINT_CHECKS_NON_INTERLEAVED_BUFFER_ROWS_H

#include "warp/Strides.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

class Rows {
public:
  explicit Rows(const KernelModel &Model);

  /// Whether the kernel writes \p Buffer before it reads it, and then leaves
  /// its result in another.
  bool isScratch(const Object &Buffer) const {
    return Scratch.contains(&Buffer);
  }

  /// Whether the lanes of a warp could share the trips of \p L.
  bool canShare(const Loop &L) const { return Shareable.contains(&L); }
  /// Whether a loop that they could share has a reduction.
  bool hasResultToJoin() const { return Reduces; }

private:
  llvm::DenseSet<const Object *> Scratch;
  /// The block's threads work together, so their roles are not free.
  bool Cooperates = false;
  bool Reduces = false;
  llvm::DenseSet<const Loop *> Shareable;
};

/// Whether a thread uses its bytes one after another, and all of them.
bool isConsecutive(const StridedAccess &S);

} // namespace warplint

#endif
