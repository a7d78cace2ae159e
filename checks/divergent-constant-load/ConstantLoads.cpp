#include "checks/divergent-constant-load/ConstantLoads.h"
#include "ast/SourceQueries.h"
#include "model/Algebra.h"

namespace warplint {

/// Whether \p Address is computed from global data that each lane loads from a
/// place of its own.
static bool followsOwnData(const Value *Address, const KernelModel &Model,
                           Warp &First) {
  bool Found = false;
  walk(Address, [&](const Value *V) {
    if (V->is(Op::Load) && V->address()->Base &&
        V->address()->Base->Owner->In == Space::Global) {
      const Lanes &From = First.evaluate(V->address());
      Found |= From.Known && From.Values[0] != From.Values[1];
    }
    // A condition only chooses between indices, or ends a loop.
    return !Found && Model.variation(V) == Variation::Thread &&
           !V->is(Op::AfterLoop) && !V->isCondition();
  });
  return Found;
}

/// How many values the part of \p A's index that differs by lane can take.
static int64_t choices(const Access &A, const KernelModel &Model,
                       Algebra &Math) {
  int64_t Count = 1;
  for (const auto &[Atoms, Factor] : Math.expand(A.Address).terms())
    for (const unsigned Id : Atoms)
      if (Model.variation(Math.atom(Id)) == Variation::Thread) {
        const Interval Range = Math.range(Math.atom(Id));
        const int64_t Entries = A.Target->Whole.Bytes /
                                std::max<int64_t>(std::abs(Factor / 2) * 2, 1);
        Count = std::min<int64_t>(
            Count * std::min(Range.High - Range.Low + 1, Entries), WarpSize);
      }
  return Count;
}

std::vector<DivergentLoad> findDivergentLoads(const KernelModel &Model) {
  llvm::SmallVector<const Access *> Loads;
  llvm::DenseSet<const Value *> Staged;
  for (const Access &A : Model.Accesses)
    if (A.isIn(Space::Shared) && !A.isLoad())
      Staged.insert_range(std::array{
          A.Data, A.Data->is(Op::Pure) ? A.Data->operand() : A.Data});
    else if (A.isIn(Space::Constant) &&
             isConstantVariable(*A.Target->Variable) && Model.isLive(A) &&
             Model.variation(A.Address) == Variation::Thread)
      Loads.push_back(&A);
  if (Loads.empty())
    return {};

  std::vector<DivergentLoad> Result;
  Algebra Math(Model);
  for (WarpSample &Sample : samplesOf(Model)) {
    Warp &First = Sample.first();
    for (const Access *A : Loads) {
      if (Staged.contains(A->Data))
        continue;
      DivergentLoad Load{A, Sample.Config, WarpSize};
      const llvm::SmallVector<Warp *, 3> Warps = Sample.making(*A);
      for (Warp *In : Warps) {
        const WarpRequest Request(In->evaluate(A->Address),
                                  In->active(A->At.Guard), A->Width);
        Load.Addresses = std::min<unsigned>(
            Load.Addresses,
            Sample.spreadIsCertain(*A, *In) ? Request.distinct() : 1);
      }
      if (Warps.empty()) {
        Load.ByData = followsOwnData(A->Address, Model, First);
        Load.Addresses =
            Load.ByData
                ? std::min<int64_t>(choices(*A, Model, Math),
                                    llvm::popcount(First.active(A->At.Guard)))
                : 1;
      }
      if (Load.Addresses > 1)
        Result.push_back(Load);
    }
  }
  return Result;
}

} // namespace warplint
