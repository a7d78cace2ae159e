#include "checks/common/KernelCheck.h"
#include "checks/common/Wording.h"

namespace warplint {
namespace {

class NonInterleavedBufferCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    for (const StridedAccess &S : findStridedAccesses(Model)) {
      if (ruleFor(S) != name())
        continue;
      Warning W = aboutBuffer(*S.MemOp);
      // A run-time stride may be no longer than what the thread uses.
      const int64_t Bytes = S.StrideAssumed ? S.UsedBytes : S.stride();
      W.Pedantic = !S.costsAtLeast(MinSectorRatio) ||
                   Bytes < (S.MemOp->isLoad() ? MinReadBytes : MinWriteBytes);
      W.Message = formatv("each thread walks its own slice of {0}, so {1}",
                          bufferName(W), sectorCost(S));
      noteStride(W, S);
      W.note(W.Location,
             formatv("interleave the buffer: keep element '{0}' of thread "
                     "'{1}' at '{0} * threads + {1}'",
                     S.ElementName.empty() ? "element" : S.ElementName,
                     S.ThreadName.empty() ? "thread" : S.ThreadName));
      report(std::move(W));
    }
  }

  const int64_t MinSectorRatio = option("MinSectorRatio", 4);
  const int64_t MinReadBytes = option("MinReadBytes", 64);
  const int64_t MinWriteBytes = option("MinWriteBytes", 24);
};

} // namespace

WARPLINT_DEFINE_CHECK(NonInterleavedBufferCheck)

} // namespace warplint
