// What one launch says about a kernel's grid, block and arguments.

#ifndef WARPLINT_MODEL_LAUNCH_H
#define WARPLINT_MODEL_LAUNCH_H

#include "clang/Basic/SourceLocation.h"
#include <array>
#include <map>
#include <optional>

namespace warplint {

/// Names an integer in a kernel's arguments, by its parameter's number and its
/// offset in that.
constexpr int64_t argumentSlot(unsigned Parameter, int64_t Offset) {
  return Offset << 16 | Parameter;
}
/// Stands for the number of `this`.
constexpr unsigned ThisParameter = 0xFFFF;
constexpr unsigned parameterOf(int64_t Slot) { return Slot & 0xFFFF; }

struct Launch {
  using Shape = std::array<std::optional<int64_t>, 3>;

  /// Invalid if it is in another unit.
  clang::SourceLocation Location;
  Shape Grid, Block;
  /// The constants, by slot.
  std::map<int64_t, int64_t> Arguments;
  /// The slots that are given a tensor's stride, and the dimension of each.
  std::map<int64_t, int64_t> Strides;
  /// Its function reads a timer before it and after it.
  bool Timed = false;
};

} // namespace warplint

#endif
