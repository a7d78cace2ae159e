#include "checks/atomic-contention/Contention.h"
#include "cost/Streams.h"
#include "model/Atomics.h"
#include "model/Guards.h"
#include "prove/Independence.h"

namespace warplint {

using Among = Contention::Among;

/// Fewer gain too little from adding up first.
constexpr unsigned MinLanes = 8;

static bool formTiles(const Lanes &At, unsigned Size) {
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (At.Values[Lane] != At.Values[Lane & -Size])
      return false;
  return true;
}

static std::optional<Contention>
amongLanes(const Access &A, const KernelModel &Model, WarpSample &Sample) {
  const auto Warps = Sample.making(A);
  unsigned Least = Warps.empty() || A.Joinable ? 0 : WarpSize;
  for (Warp *In : Warps)
    Least = std::min(Least, static_cast<unsigned>(
                                WarpRequest(In->evaluate(A.Address),
                                            In->active(A.At.Guard), A.Width)
                                    .meetingLanes()));
  if (Least < MinLanes)
    return std::nullopt;
  const Lanes &At = Warps.front()->evaluate(A.Address);
  const Variation How = Model.variation(A.Address);
  // A quotient by a run-time value may be another for every lane.
  if (How > Variation::Warp && (!Sample.spreadIsCertain(A, *Warps.front()) ||
                                (At.Assumed && Least == WarpSize)))
    return std::nullopt;
  Contention C{&A, Sample.Config, Among::Lanes, Least};
  C.Tiled = !mayDiverge(A.At, Model) && llvm::isPowerOf2_32(Least) &&
            formTiles(At, Least);
  for (const Loop *L = A.At.InLoop;
       L && !variesIn(A.Address, *L) && within(Model.Effects, *L).size() == 1;
       L = L->At.InLoop)
    C.Invariant.push_back(L);
  // Threads that leave a loop apart cannot meet at a barrier in it.
  const Loop *Around =
      C.Invariant.empty() ? A.At.InLoop : C.Invariant.back()->At.InLoop;
  C.WholeBlock = How <= Variation::Block && A.isIn(Space::Global) &&
                 !(Around && mayDiverge(A.At, Model));
  return C;
}

static bool isOncePerBlock(const Access &A, const KernelModel &Model,
                           WarpSample &Sample) {
  return Model.variation(A.Address) <= Variation::Grid && !A.At.InLoop &&
         llvm::popcount(Sample.first().active(A.At.Guard)) == 1 &&
         Sample.fewThreadsReach(A.At) &&
         // Such a loop is there to let a small grid do.
         llvm::none_of(Model.Loops,
                       [](const Loop *L) { return stridesByGrid(*L); });
}

std::vector<Contention> findContention(const KernelModel &Model) {
  std::vector<Contention> Result;
  for (const Access *A : atomicSumsOf(Model))
    for (WarpSample &Sample : samplesOf(Model)) {
      if (std::optional<Contention> C = amongLanes(*A, Model, Sample)) {
        Result.push_back(std::move(*C));
      } else if (!A->isIn(Space::Global)) {
        continue;
      } else if (isOncePerBlock(*A, Model, Sample)) {
        Result.push_back({A, Sample.Config, Among::Blocks});
      } else if (Model.variation(A->Address) == Variation::Thread &&
                 !Sample.first().evaluate(A->Address).Known &&
                 Sample.allThreadsReach(A->At)) {
        const double Bytes = tableBytes(*A, Model, Sample.first());
        if (Bytes > 0 && Bytes + workloadOf(Model, Sample.Config).SharedBytes <=
                             MaxStaticSharedBytes)
          Result.push_back({A, Sample.Config, Among::Bins,
                            static_cast<unsigned>(Bytes / A->Bytes)});
      }
    }
  return Result;
}

} // namespace warplint
