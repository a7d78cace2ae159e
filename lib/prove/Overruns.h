// Finds accesses outside an array whose size is known.

#ifndef WARPLINT_PROVE_OVERRUNS_H
#define WARPLINT_PROVE_OVERRUNS_H

#include "prove/BlockRun.h"
#include "prove/Witness.h"

namespace warplint {

class Overruns : public BlockRun::Monitor {
public:
  Overruns(BlockEvaluator &Values, std::vector<Overrun> &Found)
      : Values(Values), Found(Found) {}

  /// For an access outside shared memory.
  bool wants(const Access &A) override;
  void access(const Access &A, const Threads &By) override;

  /// \p Thread surely makes \p A at \p Offset, which lies outside \p Target.
  void outside(const Access &A, const Threads &By, int64_t Thread,
               const Object &Target, int64_t Offset, int64_t Extent);

private:
  std::optional<int64_t> offsetOutside(const Access &A, size_t Thread);

  BlockEvaluator &Values;
  std::vector<Overrun> &Found;
  int64_t Bytes = 0;
};

/// The bytes of \p O under \p Setup, if they are known.
std::optional<int64_t> extentOf(const Object &O, const BlockSetup &Setup);

} // namespace warplint

#endif
