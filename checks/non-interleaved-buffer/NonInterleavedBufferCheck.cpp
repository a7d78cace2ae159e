#include "checks/non-interleaved-buffer/AssumeAligned.h"
#include "checks/non-interleaved-buffer/Interleave.h"
#include "checks/non-interleaved-buffer/Rows.h"
#include "checks/non-interleaved-buffer/VectorLoop.h"
#include "checks/non-interleaved-buffer/WarpPerRow.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"
#include "nvcc/Weights.h"
#include "clang/AST/OperationKinds.h"
#include "llvm/Support/Regex.h"
#include <numeric>

namespace warplint {
namespace {

using Kind = Remedy::Kind;

/// Where the harness's sweeps start to show a cost.
constexpr int64_t CostlySliceRatio = 4, CostlyReadBytes = 64,
                  CostlyWriteBytes = 24;

/// Whether threads sum their chunks, join the sums, and walk the chunks again.
bool isScan(const StridedAccess &S, const KernelModel &Model) {
  return S.IsChunk && S.Walk &&
         llvm::any_of(stridesOf(Model), [&](const StridedAccess &Other) {
           if (!Other.IsChunk || !Other.Walk)
             return false;
           return llvm::any_of(Model.Effects, [&](const Effect &E) {
             return (S.Walk->End <= E.At.Order) !=
                    (Other.Walk->End <= E.At.Order);
           });
         });
}

/// Whether each point of an image has a slice of one dimension, as of channels.
bool isPerPixel(const StridedAccess &S) {
  for (const Loop *L = S.MemOp->At.InLoop; L; L = L->At.InLoop)
    if (L != S.Walk && variesIn(S.MemOp->Address, *L))
      return false;
  std::array<bool, 3> Axes = {};
  walk(S.MemOp->Address, [&](const Value *V) {
    if (V->is(Op::BlockIdx))
      Axes[V->Imm] = true;
    return !V->is(Op::Load) && !V->is(Op::Phi);
  });
  return Axes[0] && Axes[1] && S.Config.Block[1] > 1;
}

/// Whether \p L carries a result that is made of differences of two rows.
bool sumsDifferences(const Loop &L, const KernelModel &Model) {
  auto IsCoordinate = [&](const Value *V) {
    return V && weightsOf(Model).isData(V) && !V->is(Op::Phi) && variesIn(V, L);
  };
  bool Found = false;
  for (const Value *Carried : Model.Graph.values())
    if (Carried->is(Op::Phi) && Carried->InLoop == &L && Carried->next())
      walk(Carried->next(), [&](const Value *V) {
        Found |=
            (V->is(Op::Sub) || (V->is(Op::Pure) && V->Imm == clang::BO_Sub)) &&
            llvm::count_if(V->operands(), IsCoordinate) == 2;
        return !Found && V->Id > L.Counter->Id && !V->is(Op::Phi);
      });
  return Found;
}

/// Whether the stride is named for dimensions, and the kernel takes distances
/// over that many. A row of features has that name too, but not that use.
bool holdsPoints(const StridedAccess &S, const KernelModel &Model) {
  static const llvm::Regex Dimensions("^(n|num)?_?dim(ension)?s?$|^D(IM)?$");
  return S.Length && Dimensions.match(Model.Names.lookup(S.Length).Text) &&
         llvm::any_of(Model.Loops, [&](const Loop *L) {
           return L->Continues->is(Op::Less) &&
                  L->Continues->rhs() == S.Length && sumsDifferences(*L, Model);
         });
}

/// What each thread gets is then arbitrary, so its result is a partial one.
bool dependsOnGrid(const StridedAccess &S) {
  bool Found = false;
  walk(S.MemOp->Address, [&](const Value *V) {
    Found |= V->is(Op::GridDim);
    return !Found;
  });
  return Found;
}

/// Eight lanes fill a sector with words, and few of them idle in a short row.
unsigned lanesFor(ArrayRef<const Loop *> Walks, const KernelModel &Model) {
  constexpr unsigned Few = SectorBytes / BankBytes;
  // One text serves all instantiations, whatever their rows.
  if (Model.Kernel->isTemplateInstantiation())
    return Few;
  for (const Configuration &Config : configurations(Model))
    for (const Nest &N : workloadOf(Model, Config).Nests)
      if (llvm::is_contained(Walks, N.Source) &&
          (N.TripsAssumed || N.Trips < WarpSize))
        return Few;
  return WarpSize;
}

class NonInterleavedBufferCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    for (const StridedAccess &S : stridesOf(Model)) {
      if (S.Is != StridedAccess::Shape::Slice)
        continue;
      Warning W = aboutBuffer(*S.MemOp);
      // A run-time stride may be no longer than what the thread uses.
      const int64_t Bytes = S.StrideAssumed ? S.UsedBytes : S.stride();
      const bool Reads = S.MemOp->isLoad();
      W.Basis.Minor = !S.costsAtLeast(CostlySliceRatio) ||
                      Bytes < (Reads ? CostlyReadBytes : CostlyWriteBytes);
      W.Basis.BelowOption = S.Cost.Sectors < S.Cost.Ideal * MinSectorRatio ||
                            Bytes < (Reads ? MinReadBytes : MinWriteBytes);
      if (S.StrideAssumed && Bytes < CostlyWriteBytes)
        W.Basis.Doubt =
            "the stride may be as short as the few bytes that a thread uses";
      else if (S.StrideAssumed && S.Walk && !S.Walk->MaxTrips && isPerPixel(S))
        W.Basis.Doubt = "a pixel's slice may be only a few channels";
      else if (holdsPoints(S, Model))
        W.Basis.Doubt = "a row may be only the few coordinates of a point, as "
                        "the name of its length suggests";
      if (isScan(S, Model))
        W.Basis.Doubt = "its chunks may have to stay in order, as in a scan";
      W.Message = formatv("each thread walks its own slice of {0}, so {1}",
                          bufferName(W), sectorCost(S));
      noteStride(W, S);
      advise(W, S, Model, rowsOf(Model));
      for (Warning::Alternative &Own : W.Alternatives)
        addEdit(Own, S, Model);
      report(std::move(W));
    }
  }

  void addEdit(Warning::Alternative &Own, const StridedAccess &S,
               const KernelModel &Model) {
    const Kind Is = Own.Change->Is;
    if (Is == Kind::WarpPerRow)
      Own.Edit = [this, &Model] {
        const auto Walks = rowsOf(Model).walks();
        return giveRowsWarps(Walks, lanesFor(Walks, Model), Model, uses());
      };
    else if (Is == Kind::Vector)
      Own.Edit = [this, &S, &Model] { return useVectors(S, Model); };
    else if (Is == Kind::Interleave && !Own.KernelWide)
      Own.Edit = [this, &S, &Model] {
        return interleaveScratch(*S.MemOp->Target, Model, uses());
      };
  }

  /// The shorter edit, if it will do.
  SharedRepair useVectors(const StridedAccess &S, const KernelModel &Model) {
    SharedRepair Hint = assumeAligned(*S.MemOp, Model, uses());
    return Hint->Holds.refusal() && S.Walk &&
                   S.Walk->MaxTrips.value_or(WarpSize) >= WarpSize
               ? walkInVectors(*S.Walk, Model, uses())
               : Hint;
  }

  void advise(Warning &W, const StridedAccess &S, const KernelModel &Model,
              const Rows &Kernel) {
    // A thread that keeps its own result must keep its own elements.
    const bool MayDeal =
        S.IsChunk && (!Kernel.hasResultToJoin() || !Model.Effects.empty() ||
                      dependsOnGrid(S));
    // No vector serves an atomic, and other threads add to the same layout.
    if (MayDeal || (S.MemOp->Kind == AccessKind::Atomic && !S.StrideAssumed &&
                    S.UsedBytes == S.stride())) {
      W.advise(W.Location,
               "give neighbouring threads neighbouring elements, in a loop "
               "that steps by the number of threads",
               Remedy{Kind::Interleave, {S.MemOp}})
          .KernelWide = true;
      return;
    }
    if (adviseViewLayout(W, S, Model, Kind::Interleave))
      return;
    const Object &Buffer = *S.MemOp->Target;
    if (!Kernel.isScratch(Buffer) || Buffer.FixedLayout)
      adviseKeepingLayout(W, S, Model, Kernel);
    adviseLayout(W, S, Model, otherLayout(S), Kind::Interleave,
                 Kernel.isScratch(Buffer));
  }

  void adviseKeepingLayout(Warning &W, const StridedAccess &S,
                           const KernelModel &Model, const Rows &Kernel) {
    const Access &A = *S.MemOp;
    const int64_t Vector = std::gcd(S.stride(), S.Alignment);
    if (isConsecutive(S) &&
        Vector > std::max({S.width(), A.RecordAlignment, BankBytes}) &&
        !A.Volatile)
      W.advise(W.Location,
               formatv("move {0} bytes at a time, as with 'float{1}'{2}",
                       Vector, Vector / 4,
                       S.StrideAssumed
                           ? ", if every slice starts at a multiple of that"
                           : ""),
               Remedy{Kind::Vector, {&A}, {}, Vector})
          .JoinsAlike = true;
    if (canExchangeXAndY(S, Model))
      adviseExchange(W, S, 1, written());
    else if (S.Walk && isLongEnoughForWarp(*S.Walk) && Kernel.canShare(*S.Walk))
      W.advise(innermostLocation(S.Walk->At),
               formatv("give each row a warp{0}, whose lanes take this loop's "
                       "trips in turn{1}",
                       S.RowFromData || !S.Walk->MaxTrips
                           ? ", or a quarter of one if rows may be short"
                           : "",
                       Kernel.hasResultToJoin()
                           ? " and join their results with __shfl_down_sync"
                           : ""),
               Remedy{Kind::WarpPerRow, {}, {S.Walk}})
          .KernelWide = true;
    // The whole block must get to the tile's barriers.
    if (isConsecutive(S) && !S.PickedByData &&
        (!S.Walk || Model.variation(S.Walk->Continues) <= Variation::Block))
      W.advise(W.Location,
               "move the block's slices through a padded __shared__ tile, up "
               "to 16 elements of each at a time",
               S.Walk ? Remedy{Kind::Tile, {&A}, {S.Walk}}
                      : Remedy{Kind::Tile, {&A}})
          .JoinsAlike = true;
  }

  static std::string otherLayout(const StridedAccess &S) {
    if (S.RowFromData)
      return "if most rows have 16 elements or more, interleave them, padded "
             "to one length";
    if (S.IsRecord && !S.Walk)
      return "give each field of the record an array of its own";
    if (S.ElementName.empty() || S.ThreadName.empty())
      return "interleave the buffer: keep the first element of every thread "
             "side by side, then the second, and so on";
    return formatv("interleave the buffer: keep element '{0}' of thread '{1}' "
                   "at '{0} * threads + {1}'",
                   S.ElementName, S.ThreadName);
  }

  const int64_t MinSectorRatio = option("MinSectorRatio");
  const int64_t MinReadBytes = option("MinReadBytes");
  const int64_t MinWriteBytes = option("MinWriteBytes");
};

} // namespace

WARPLINT_DEFINE_CHECK(NonInterleavedBufferCheck)

} // namespace warplint
