#include "checks/atomic-contention/Histogram.h"
#include "checks/atomic-contention/Reduce.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Atomics.h"
#include "model/Guards.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {
namespace {

using Kind = Remedy::Kind;

class AtomicContentionCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    const std::vector<Contention> All = findContention(Model);
    llvm::SmallSetVector<const Object *, 2> Tables;
    for (const Contention &C : All)
      if (C.Is == Contention::Among::Bins)
        Tables.insert(C.MemOp->Target);
    for (const Contention &C : All) {
      Warning W = aboutBuffer(*C.MemOp);
      W.Config = C.Config;
      if (C.Is == Contention::Among::Lanes)
        describeLanes(W, C, Model);
      else if (C.Is == Contention::Among::Blocks)
        describeBlocks(W, C);
      else
        describeBins(W, C);
      for (Warning::Alternative &Own : W.Alternatives) {
        Own.JoinsAlike = true;
        if (C.Is == Contention::Among::Lanes)
          Own.Edit = [this, C, &Model] {
            return reduceInWarp(C, Model, uses());
          };
        else if (C.Is == Contention::Among::Bins)
          Own.Edit = [this, Tables, &Model] {
            return countInShared(Tables.getArrayRef(), Model, uses());
          };
      }
      report(std::move(W));
    }
  }

  static void describeLanes(Warning &W, const Contention &C,
                            const KernelModel &Model) {
    W.Message =
        formatv("{0} of a warp {2} the same element of {1}, one after another",
                C.Count < WarpSize ? counted(C.Count, "lane")
                : C.Tiled          ? "all lanes"
                                   : "all active lanes",
                bufferName(W),
                isCasUpdate(*C.MemOp) ? "retry an atomicCAS on" : "add to");
    W.Size["lanes"] = C.Count;
    if (C.SkipsZeros)
      W.Basis.Doubt = "it skips zeros, which may be most of the terms";
    else if (C.Searches)
      W.Basis.Doubt =
          "each lane's data picks its trip, so lanes may seldom meet";
    // labeled_partition took up to 1.5 times as long as such atomics.
    else if (C.Count < WarpSize &&
             Model.variation(C.MemOp->Address) > Variation::Warp &&
             mayDiverge(C.MemOp->At, Model))
      W.Basis.Doubt = "a branch may leave too few lanes to be worth matching";
    W.InLoop = C.Invariant.empty() ? nullptr : C.Invariant.front();
    const std::string First =
        isCasUpdate(*C.MemOp) ? "before the loop, combine the values"
        : C.Invariant.empty()
            ? "add up"
            : "sum in a variable during the loop; then add up";
    const std::string Group =
        C.Tiled ? formatv("a tiled_partition<{0}>", C.Count).str()
        : Model.variation(C.MemOp->Address) <= Variation::Warp
            ? "coalesced_threads()"
            : "a labeled_partition by the index";
    W.advise(W.Location,
             First + " with cooperative_groups::reduce on " + Group +
                 ", and let one lane make the atomic",
             Remedy{Kind::Reduce, {C.MemOp}, C.Invariant});
    if (C.WholeBlock)
      W.advise(W.Location,
               First + " with cub::BlockReduce, outside any divergent "
                       "branch, and let one thread make the atomic",
               Remedy{Kind::BlockReduce, {C.MemOp}, C.Invariant});
  }

  static void describeBlocks(Warning &W, const Contention &C) {
    W.Message =
        formatv("every block adds to the same place in {0}, one after another",
                bufferName(W));
    W.Basis.Common = true;
    W.advise(W.Location,
             "launch only the blocks that fill the GPU, and let each sum its "
             "share in a grid-stride loop first",
             Remedy{Kind::FewerBlocks, {C.MemOp}});
  }

  static void describeBins(Warning &W, const Contention &C) {
    W.Message = formatv("all threads queue at the {0} of {1} in global memory",
                        counted(C.Count, "element"), bufferName(W));
    W.guess("the data is assumed to use the elements evenly");
    W.advise(W.Location,
             "count in a __shared__ copy during a grid-stride loop, and add "
             "that copy once a block",
             Remedy{Kind::Privatize, {C.MemOp}});
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(AtomicContentionCheck)

} // namespace warplint
