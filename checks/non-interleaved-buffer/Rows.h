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
  /// The innermost of those that walk a slice and are long enough, in order.
  llvm::ArrayRef<const Loop *> walks() const { return Walks; }
  /// Whether a loop that they could share has a reduction.
  bool hasResultToJoin() const { return Reduces; }

private:
  llvm::DenseSet<const Object *> Scratch;
  /// The block's threads work together, so their roles are not free.
  bool Cooperates = false;
  bool Reduces = false;
  llvm::DenseSet<const Loop *> Shareable;
  llvm::SmallVector<const Loop *, 2> Walks;
};

const Rows &rowsOf(const KernelModel &Model);

inline bool isLongEnoughForWarp(const Loop &L) {
  return L.MaxTrips.value_or(WarpSize) >= WarpSize / 2;
}

/// Whether a thread uses its bytes one after another, and all of them.
bool isConsecutive(const StridedAccess &S);

} // namespace warplint

#endif
