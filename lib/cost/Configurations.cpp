// The block shapes to evaluate a kernel under.

#include "cost/Warp.h"

namespace warplint {

/// Whether the first warp stays within the kernel's shared arrays.
static bool fitsSharedArrays(const KernelModel &Model,
                             const Configuration &Config) {
  Warp First(Config, {});
  return llvm::all_of(Model.Accesses, [&](const Access &A) {
    if (!A.isIn(Space::Shared) || !A.Target->Whole.Bytes)
      return true;
    const Lanes &At = First.evaluate(A.Address);
    const int64_t Start = First.evaluate(A.Target->Address).Values[0];
    return !At.Known || At.Assumed ||
           !(First.active(A.At.Guard) >> (WarpSize - 1)) ||
           At.Values.back() < Start + A.Target->Whole.Bytes;
  });
}

std::vector<Configuration> configurations(const KernelModel &Model) {
  constexpr size_t MaxConfigurations = 4;
  static const Launch Unseen;
  const auto [UsesX, UsesY, UsesZ] = Model.UsesThreadAxis;
  std::vector<Configuration> Result;
  for (const Launch &L : Model.Launches.empty() ? Unseen : Model.Launches) {
    Configuration C;
    C.From = &L;
    const int64_t Most = Model.MaxThreads.value_or(256);
    C.Block[2] = L.Block[2].value_or(UsesZ ? 2 : 1);
    C.Block[1] =
        L.Block[1].value_or(UsesY ? 8 / std::min<int64_t>(C.Block[2], 8) : 1);
    const int64_t Rows = C.Block[1] * C.Block[2];
    C.Block[0] = L.Block[0].value_or(Rows > 1 ? WarpSize : Most);
    // A square tile that is indexed by x shows how wide the block can be.
    for (const int64_t Side : {16, 8})
      if (!L.Block[0] && !L.Block[1] && UsesY && !fitsSharedArrays(Model, C))
        C.Block[0] = C.Block[1] = Side;
    C.BlockAssumed = !L.Block[0] || (UsesY && !L.Block[1]);
    if (Result.size() < MaxConfigurations &&
        llvm::none_of(Result, [&](const Configuration &Other) {
          return Other.Block == C.Block && Other.From->Arguments == L.Arguments;
        }))
      Result.push_back(C);
  }
  return Result;
}

} // namespace warplint
