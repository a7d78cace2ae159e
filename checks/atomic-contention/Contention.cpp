#include "checks/atomic-contention/Contention.h"
#include "cost/Streams.h"
#include "model/Atomics.h"
#include "model/Guards.h"
#include "prove/Independence.h"
#include "warp/RareAccesses.h"
#include "clang/AST/OperationKinds.h"

namespace warplint {

using Among = Contention::Among;

/// Fewer gain too little from adding up first.
constexpr unsigned MinLanes = 8;
/// One from each block is the usual end of a reduction, and up to this many
/// take some tens of microseconds.
constexpr double ManyAtomics = 1 << 15;

static bool formTiles(const Lanes &At, unsigned Size) {
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (At.Values[Lane] != At.Values[Lane & -Size])
      return false;
  return true;
}

static bool isNonZeroTest(const Value *Test, const Value *Term) {
  const Value *Compare = Test->is(Op::Not) && Test->operand()->is(Op::Equal) &&
                                 Test->operand()->rhs()->isConstant(0)
                             ? Test->operand()->lhs()
                             : nullptr;
  return Compare && Compare->is(Op::Pure) && Compare->Imm == clang::BO_NE &&
         Compare->operand() == Term;
}

/// A bin has two edges. A threshold may let most trips pass.
static bool searchesForElement(const Access &A, Warp &In,
                               const KernelModel &Model) {
  for (const Loop *L = A.At.InLoop; L; L = L->At.InLoop) {
    size_t Edges = 0;
    for (const Value *Test : searchTests(A.At, *L, In, Model))
      if (variesIn(Test, *L))
        Edges += 1 + (Test->is(Op::Equal) && !Test->rhs()->isConstant(0));
    if (Edges > 1 && variesIn(A.Address, *L))
      return true;
  }
  return false;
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
  for (const Value *G = A.At.Guard; G; G = G->outerGuard())
    for (const Value *Test : conjuncts(G->condition()))
      C.SkipsZeros |= isNonZeroTest(Test, A.Data);
  C.Searches = !isCasUpdate(A) && searchesForElement(A, *Warps.front(), Model);
  for (const Loop *L = A.At.InLoop;
       L && !isCasUpdate(A) && !variesIn(A.Address, *L) &&
       within(Model.Effects, *L).size() == 1;
       L = L->At.InLoop)
    C.Invariant.push_back(L);
  // Threads that leave a loop apart cannot meet at a barrier in it.
  const Loop *Around =
      C.Invariant.empty() ? A.At.InLoop : C.Invariant.back()->At.InLoop;
  C.WholeBlock = How <= Variation::Block && A.isIn(Space::Global) &&
                 !(Around && mayDiverge(A.At, Model));
  return C;
}

/// Whether every block of a large grid adds to the same places, each once.
static bool isAmongBlocks(const Access &A, const KernelModel &Model,
                          WarpSample &Sample) {
  bool ByBlock = false;
  walk(A.Address, [&](const Value *V) {
    return !(ByBlock |= V->is(Op::BlockIdx) || V->InLoop);
  });
  Warp &First = Sample.first();
  const Lanes &At = First.evaluate(A.Address);
  const LaneMask Active = First.active(A.At.Guard);
  if (ByBlock || !At.Known ||
      WarpRequest(At, Active, A.Width).meetingLanes() != 1 ||
      (At.uniform() && !Sample.fewThreadsReach(A.At)))
    return false;
  const Workload &Counts = workloadOf(Model, Sample.Config);
  // Such a loop is there to let a small grid do.
  return Counts.Blocks * llvm::popcount(Active) >= ManyAtomics &&
         !(Counts.GridAssumed && llvm::any_of(Model.Loops, [](const Loop *L) {
             return stridesByGrid(*L);
           }));
}

std::vector<Contention> findContention(const KernelModel &Model) {
  std::vector<Contention> Result;
  for (const Access &A : llvm::make_filter_range(Model.Accesses, isCasUpdate))
    for (WarpSample &Sample : samplesOf(Model))
      if (std::optional<Contention> C = amongLanes(A, Model, Sample))
        Result.push_back(std::move(*C));
  for (const Access *A : atomicSumsOf(Model))
    for (WarpSample &Sample : samplesOf(Model)) {
      if (std::optional<Contention> C = amongLanes(*A, Model, Sample)) {
        Result.push_back(std::move(*C));
      } else if (!A->isIn(Space::Global)) {
        continue;
      } else if (isAmongBlocks(*A, Model, Sample)) {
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
