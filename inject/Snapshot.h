// A copy, on the GPU, of all the memory that the program has there.
//
// It is not only what the arguments point at. A kernel may follow a table of
// pointers, and a wrong edit may store anywhere.

#ifndef WARPLINT_INJECT_SNAPSHOT_H
#define WARPLINT_INJECT_SNAPSHOT_H

#include "inject/Difference.h"
#include "inject/Workbench.h"

namespace warplint::inject {

/// Throws a Refusal if memory that is Unsafe can be reached from \p Roots, by
/// pointers in any number of steps. \p Regions are sorted.
void requireSafeReach(const std::vector<Region> &Regions,
                      const std::vector<Address> &Roots, Workbench &Bench);

/// Null if none holds \p At.
const Region *regionAt(const std::vector<Region> &Regions, Address At);

class Snapshot {
public:
  /// Saves those of \p Regions that are safe.
  Snapshot(const std::vector<Region> &Regions, Workbench &Bench);

  /// Keeps the memory as it is now, as the right result. False if the kernel
  /// has changed nothing.
  bool keepResult();
  /// From that. It stops looking once an error is over \p Enough, whatever
  /// cancels.
  Difference difference(const std::vector<Buffer> &Buffers, double Enough);

  void restore();
  /// Only the pages that the right result changes, which spares L2.
  void restoreResult();
  bool isRestored();

private:
  Workbench &Bench;
  const Address Staging;
  /// Each page with its copy; and with the right result.
  Spans Saved, Expected;
  Spans Changed;
};

} // namespace warplint::inject

#endif
