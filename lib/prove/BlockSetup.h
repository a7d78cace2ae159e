// What is known of one block of a launch.

#ifndef WARPLINT_PROVE_BLOCKSETUP_H
#define WARPLINT_PROVE_BLOCKSETUP_H

#include "model/Launch.h"

namespace warplint {

struct BlockSetup {
  std::array<int64_t, 3> Block = {1, 1, 1};
  /// The source only allows this shape, and does not show that it is used.
  bool IsGuessed = false;
  Launch::Shape Grid;
  /// Which block it is. Along an axis with no number, it is not the first.
  Launch::Shape Index = {0, 0, 0};
  /// The constants, by slot.
  std::map<int64_t, int64_t> Arguments;
  /// The bytes behind the pointers in these slots.
  std::map<int64_t, int64_t> Allocations;
  std::optional<int64_t> DynamicSharedBytes;
  /// Of its launch, if that is in this unit.
  clang::SourceLocation Location;

  int64_t threads() const { return Block[0] * Block[1] * Block[2]; }
  int64_t indexOf(int64_t Thread, size_t Axis) const {
    return Axis == 0   ? Thread % Block[0]
           : Axis == 1 ? Thread / Block[0] % Block[1]
                       : Thread / (Block[0] * Block[1]);
  }
};

} // namespace warplint

#endif
