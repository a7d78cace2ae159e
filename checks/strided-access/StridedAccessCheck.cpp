#include "engine/KernelCheck.h"
#include "engine/Wording.h"

namespace warplint {
namespace {

using Shape = StridedAccess::Shape;
using Kind = Remedy::Kind;

/// Where the harness's sweeps start to show a cost.
constexpr int64_t CostlyRatio = 4, CostlyFieldStoreRatio = 3;

class StridedAccessCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    for (const StridedAccess &S : stridesOf(Model)) {
      // A slice has its own rule. A view's stride may be 1.
      if (S.Is == Shape::Slice || S.Is == Shape::View)
        continue;
      Warning W = aboutBuffer(*S.MemOp);
      const bool Sparse = S.UsedBytes * 2 <= S.stride();
      const bool FieldStore =
          S.Is == Shape::Field && Sparse && S.MemOp->Kind == AccessKind::Store;
      W.Basis.Minor =
          !S.costsAtLeast(FieldStore ? CostlyFieldStoreRatio : CostlyRatio) ||
          (S.Is == Shape::Field && !Sparse && S.MemOp->isLoad());
      W.Basis.BelowOption =
          S.Cost.Sectors < S.Cost.Ideal * (FieldStore && MinFieldStoreRatio
                                               ? MinFieldStoreRatio
                                               : MinSectorRatio);
      W.Message = pattern(S, bufferName(W)) + ", so " + sectorCost(S);
      noteStride(W, S);
      advise(W, S, Model);
      report(std::move(W));
    }
  }

  static std::string pattern(const StridedAccess &S, const std::string &Name) {
    if (S.Is == Shape::Swapped)
      return formatv("x and {0} are swapped in the index of {1}", "xyz"[S.Axis],
                     Name);
    if (S.Is == Shape::Narrow)
      return formatv(
          "the block is {0} wide, and a warp runs down the rows of {1}",
          counted(S.Config.Block[0], "thread"), Name);
    if (S.Is == Shape::Mapping)
      return S.CoalescedBuffers
                 ? "the kernel reorders the axes of " + Name
                 : "'/' and '%' are exchanged in the thread mapping for " +
                       Name;
    if (S.IsDiagonal)
      return "the threads of a warp walk along the diagonal of " + Name;
    if (S.Is == Shape::Field)
      return formatv(
          S.IsRecord ? "each thread uses {0} of {1}-byte record of {2}"
                     : "each thread uses {0} of every {1} in {2}",
          counted(S.UsedBytes, "byte"),
          S.IsRecord ? withArticle(S.stride()) : std::to_string(S.stride()),
          Name);
    return "the threads of a warp walk down a column of " + Name;
  }

  void advise(Warning &W, const StridedAccess &S, const KernelModel &Model) {
    auto Offer = [&](const std::string &Text,
                     Kind Is) -> Warning::Alternative & {
      return W.advise(W.Location, Text, Remedy{Is, {S.MemOp}});
    };
    if (S.Is != Shape::Field && adviseViewLayout(W, S, Model, Kind::Pack))
      return;
    if (S.IsDiagonal) {
      W.Basis.Doubt = "no order of the matrix brings its diagonal together";
      Offer("keep the diagonal in an array of its own, if it is used often",
            Kind::Pack);
      return;
    }
    if (S.Is == Shape::Narrow) {
      if (S.Config.BlockAssumed && S.Config.Block[0] > WarpSize / 8)
        W.Basis.Doubt = "the block's height is not known, and may leave no "
                        "room to widen it";
      W.advise(W.Location,
               "memory is contiguous along x: make the block 32 threads wide, "
               "along with any tile or layout that has its width",
               Remedy{Kind::WideBlock, {S.MemOp}, {}, S.Config.Block[0]})
          .KernelWide = true;
    } else if (S.Is == Shape::Swapped || S.Is == Shape::Mapping) {
      // Otherwise an exchange only moves the stride to other buffers.
      const bool Helps = S.StridedBuffers > S.CoalescedBuffers;
      if (Helps && S.Is == Shape::Swapped && canExchange(S, S.Axis))
        adviseExchange(W, S, S.Axis, written());
      else if (!S.CoalescedBuffers)
        Offer(
            S.Is == Shape::Mapping
                ? "let the remainder pick the column and the quotient the row"
                : formatv("let threadIdx.x pick what {0} picks now, as memory "
                          "is contiguous along that",
                          "xyz"[S.Axis])
                      .str(),
            Kind::Exchange)
            .KernelWide = true;
      Offer("transpose through a __shared__ tile, with a square of 32 by 32 "
            "for each block",
            Kind::Tile)
          .JoinsAlike = true;
    } else {
      if (canExchangeXAndY(S, Model))
        adviseExchange(W, S, 1, written());
      adviseLayout(
          W, S, Model,
          S.Is == Shape::Field
              ? "keep what is used here in a packed array of its own"
              : "store the matrix transposed, so that neighbouring threads "
                "use neighbouring elements",
          Kind::Pack);
    }
  }

  const int64_t MinSectorRatio = option("MinSectorRatio");
  const int64_t MinFieldStoreRatio = option("MinFieldStoreRatio");
};

} // namespace

WARPLINT_DEFINE_CHECK(StridedAccessCheck)

} // namespace warplint
