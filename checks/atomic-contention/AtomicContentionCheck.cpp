#include "checks/atomic-contention/Contention.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"

namespace warplint {
namespace {

class AtomicContentionCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    for (const Contention &C : findContention(Model)) {
      Warning W = aboutBuffer(*C.MemOp);
      W.Message = formatv(
          "{0} of a warp add to the same element of {1}, one after another",
          C.Lanes == WarpSize ? "all lanes" : counted(C.Lanes, "lane"),
          bufferName(W));
      W.Size["lanes"] = C.Lanes;
      W.Config = C.Config;
      if (C.PickedByData)
        W.Basis.Doubt = "each thread's data decides whether it adds";
      const std::string First =
          C.Invariant.empty() ? "" : "sum in a variable during the loop; then ";
      W.advise(
          W.Location,
          First +
              formatv("add up with cooperative_groups::reduce on a "
                      "tiled_partition<{0}>, and let one lane make the atomic",
                      llvm::bit_floor(C.Lanes))
                  .str(),
          Remedy{Remedy::Kind::Reduce, {C.MemOp}, C.Invariant});
      if (C.WholeBlock)
        W.advise(W.Location,
                 First + "add up with cub::BlockReduce, outside any divergent "
                         "branch, and let one thread make the atomic",
                 Remedy{Remedy::Kind::BlockReduce, {C.MemOp}, C.Invariant});
      report(std::move(W));
    }
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(AtomicContentionCheck)

} // namespace warplint
