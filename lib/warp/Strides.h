// Global accesses whose lanes lie a fixed distance apart, and why they do.
//
// Each address is evaluated for a few warps. StrideShapes.h then sorts those
// that waste sectors.

#ifndef WARPLINT_WARP_STRIDES_H
#define WARPLINT_WARP_STRIDES_H

#include "model/Guards.h"
#include "warp/WarpCost.h"

namespace warplint {

struct StridedAccess {
  enum class Shape : uint8_t {
    Slice,   ///< Each thread uses its own contiguous stretch.
    Swapped, ///< Memory is contiguous along y or z, not along x.
    Narrow,  ///< Memory is contiguous along x, and the block is too thin.
    Mapping, ///< A flat index is split in another order than memory has.
    Field,   ///< Each thread uses a part of its own record.
    Column,  ///< Each thread has its own row, and they are in one column.
    View,    ///< Every stride is a run-time value, so any one may be 1.
  };

  const Access *MemOp = nullptr;
  Shape Is = Shape::Column;
  WarpCost Cost;
  WarpRequest Request;
  Configuration Config;
  /// The stride is a run-time value, which was taken to be large.
  bool StrideAssumed = false;
  /// Why the stride may well be small after all, if it may.
  llvm::StringRef Doubt;
  /// The stride is the size of a record that the source declares.
  bool IsRecord = false;
  /// The stride is the length of a row that the thread looks up.
  bool RowFromData = false;
  /// Each thread's data picks the iterations in which it makes the access.
  bool PickedByData = false;
  /// The threads have divided a range among themselves.
  bool IsChunk = false;
  /// The thread's index picks both the row and the column.
  bool IsDiagonal = false;
  /// The kernel's buffers of each kind, as the threads are mapped now.
  unsigned StridedBuffers = 0, CoalescedBuffers = 0;
  /// How many of the bytes up to its neighbour a thread uses.
  int64_t UsedBytes = 0;
  /// The loop that walks the slice, if one does.
  const Loop *Walk = nullptr;
  /// The bytes that it advances by in an iteration.
  int64_t Step = 0;
  /// What the start of each slice is a multiple of, up to 16 bytes, if the
  /// buffer is aligned and the loop's run-time length is a multiple of that.
  int64_t Alignment = 1;
  /// For Swapped, the axis along which memory is contiguous.
  unsigned Axis = 0;

  /// The run-time value that an assumed stride is a multiple of, if it is one.
  const Value *Length = nullptr;

  /// In the user's own names; each is empty if there is none.
  std::string StrideText, ThreadName, ElementName;
  /// The stride in its address that is assumed to be 1, if there is one.
  std::optional<std::string> UnitName;

  /// The bytes of its instruction, which may serve several accesses.
  int64_t width() const { return Request.Width; }
  int64_t stride() const { return std::abs(Cost.Stride); }

  /// An access that a few lanes make, or a tail, is a border case, and costs
  /// little. Bytes and halves are compared with words, as those were timed.
  bool costsAtLeast(int64_t Ratio) const {
    return Cost.Sectors >= std::max(Cost.Ideal, Cost.ActiveLanes / 8) * Ratio &&
           Cost.ActiveLanes >= WarpSize / 2 && !PickedByData &&
           !(Walk && isRemainderLoop(*Walk));
  }
};

/// The live loads and stores that take at least about twice the ideal sectors,
/// each under the first launch where it does, in program order.
const std::vector<StridedAccess> &stridesOf(const KernelModel &Model);

} // namespace warplint

#endif
