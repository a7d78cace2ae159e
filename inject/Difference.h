// How far two results of a kernel are apart.
//
// A float's error is relative to its own size. A sum whose terms cancel is
// tiny, but has the rounding error of its neighbours; so no size counts as less
// than the lower quartile of what the kernel wrote on that page. Where many
// small values are off, they may be a quantity of their own, and each keeps its
// size.

#ifndef WARPLINT_INJECT_DIFFERENCE_H
#define WARPLINT_INJECT_DIFFERENCE_H

#include "inject/Cuda.h"

namespace warplint::inject {

/// Memory that the kernel writes through one argument, or a variable.
struct Buffer {
  Address Begin = 0, End = 0;
  wire::Element Holds = wire::Element::Other;
  std::string Name;
};

/// One piece of memory, before the launch and after two runs.
struct PageContents {
  Address Begin = 0;
  std::vector<char> Before, Expected, Found;
};

struct Difference {
  /// Some bit differs.
  bool Any = false;
  /// The largest. It is infinite for what is no float.
  double Error = 0;
  /// The same if every small value is taken for a sum that cancels.
  double ErrorIfCancelled = 0;
  /// Such as "element 7 of 'out'".
  std::string Where;

  /// \p Buffers are sorted, and do not overlap.
  void add(const PageContents &Page, const std::vector<Buffer> &Buffers);
  void add(const Difference &Other);
  /// Such as "element 7 of 'out' differs by 2e-03".
  std::string describe() const;
};

/// Such as "2e-03".
std::string errorText(double Error);

} // namespace warplint::inject

#endif
