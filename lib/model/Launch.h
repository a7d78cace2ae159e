// What one launch says about a kernel's grid, block and arguments.

#ifndef WARPLINT_MODEL_LAUNCH_H
#define WARPLINT_MODEL_LAUNCH_H

#include "clang/Basic/SourceLocation.h"
#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

namespace clang {
class CUDAKernelCallExpr;
class Expr;
class FunctionDecl;
} // namespace clang

namespace warplint {

/// Names an integer in a kernel's arguments, by its parameter's number and its
/// offset in that.
constexpr int64_t argumentSlot(unsigned Parameter, int64_t Offset) {
  return Offset << 16 | Parameter;
}
/// Stands for the number of `this`.
constexpr unsigned ThisParameter = 0xFFFF;
constexpr unsigned parameterOf(int64_t Slot) { return Slot & 0xFFFF; }

/// A call or a lambda, and the host function that it is in.
using HostPlace = std::pair<const clang::FunctionDecl *, const clang::Expr *>;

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
  /// The parameters whose buffers the launching code is given, or takes from a
  /// tensor. Code that is not seen may depend on their layout.
  std::set<int64_t> Borrowed = {};
  /// Some of its numbers are only typical: the user has stated them, or they
  /// are defaults that the program's arguments may replace.
  bool Typical = false;
  /// Null unless it is a `<<<>>>` of this unit.
  const clang::CUDAKernelCallExpr *Site = nullptr;
  /// Constant conditions keep the host from ever making it.
  bool Unreachable = false;
  /// It is the case for `double` of one of PyTorch's dispatch macros.
  bool DispatchesDouble = false;
  /// If it is from a launch record, its part of the kernel's time there; and
  /// the time of one such launch, if that was on a GPU like the target.
  double Share = 0, Nanoseconds = 0;
  /// The launching call, and then those that lead to it. Empty unless it is in
  /// this unit.
  std::vector<HostPlace> Chain = {};

  bool isRecorded() const { return Share > 0; }
};

} // namespace warplint

#endif
