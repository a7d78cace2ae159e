#include "finding/Ranking.h"

namespace warplint {

std::vector<RankedKernel> rankKernels(llvm::ArrayRef<Finding> Findings) {
  std::map<std::tuple<Location, std::string, std::string>, RankedKernel>
      Kernels;
  for (const Finding &F : Findings)
    if (F.gain() > 1 && !F.isPedantic() && !F.refuted()) {
      // Each lambda or functor that a launcher runs is a kernel of its own.
      const bool IsBody = llvm::StringRef(F.Function).contains('(');
      Kernels[{F.KernelAt, F.Kernel, IsBody ? F.Function : ""}].Edits.push_back(
          &F);
    }
  std::vector<RankedKernel> Result;
  for (RankedKernel &K : llvm::make_second_range(Kernels)) {
    llvm::sort(K.Edits, [](const Finding *A, const Finding *B) {
      return std::pair(B->gain(), A) < std::pair(A->gain(), B);
    });
    // A baseline or a filter may have taken some edits out of the plan.
    const Estimate &Best = K.Edits.front()->Advised.Pays;
    K.Gain = K.Edits.size() >= Best.PlanEdits ? std::max(Best.OfPlan, Best.Gain)
                                              : Best.Gain;
    for (const Finding *F : K.Edits)
      K.SavedNs = std::max(K.SavedNs, F->Measured ? F->Measured->SavedNs : 0);
    const Finding &First = *K.Edits.front();
    for (const Usage &U : First.InRecord.Entries)
      if (U.Saves > 0)
        K.SavedShare +=
            U.Share * (K.Gain > First.gain() ? 1 - 1 / K.Gain : U.Saves);
    Result.push_back(std::move(K));
  }
  llvm::sort(Result, [](const RankedKernel &A, const RankedKernel &B) {
    return std::tie(B.SavedNs, B.SavedShare, B.Gain, A.Edits[0]) <
           std::tie(A.SavedNs, A.SavedShare, A.Gain, B.Edits[0]);
  });
  return Result;
}

} // namespace warplint
