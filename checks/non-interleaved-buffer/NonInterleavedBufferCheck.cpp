#include "checks/common/KernelCheck.h"
#include "checks/common/Wording.h"

namespace warplint {
namespace {

class NonInterleavedBufferCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    for (const StridedAccess &S : stridesOf(Model)) {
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
      W.note(W.Location, advice(S));
      report(std::move(W));
    }
  }

  static std::string advice(const StridedAccess &S) {
    if (S.RowFromData)
      return "let the lanes of a warp share each row, or interleave the rows, "
             "padded to one length";
    if (S.IsChunk)
      return "give neighbouring threads neighbouring elements, in a loop that "
             "steps by the number of threads";
    if (S.IsRecord && !S.Walk)
      return "give each field of the record an array of its own";
    if (S.ElementName.empty() || S.ThreadName.empty())
      return "interleave the buffer: keep the first element of every thread "
             "side by side, then the second, and so on";
    return formatv("interleave the buffer: keep element '{0}' of thread '{1}' "
                   "at '{0} * threads + {1}'",
                   S.ElementName, S.ThreadName);
  }

  const int64_t MinSectorRatio = option("MinSectorRatio", 4);
  const int64_t MinReadBytes = option("MinReadBytes", 64);
  const int64_t MinWriteBytes = option("MinWriteBytes", 24);
};

} // namespace

WARPLINT_DEFINE_CHECK(NonInterleavedBufferCheck)

} // namespace warplint
