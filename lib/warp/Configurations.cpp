// The block shapes to evaluate a kernel under.

#include "model/Limits.h"
#include "target/Assumed.h"
#include "warp/Views.h"
#include <set>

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

std::optional<int64_t> Configuration::valueOf(const Value *V) const {
  if (V->is(Op::BlockDim))
    return Block[V->Imm];
  if (V->is(Op::GridDim))
    return From->Grid[V->Imm];
  if (V->is(Op::Argument))
    if (const auto Given = From->Arguments.find(V->Imm);
        Given != From->Arguments.end())
      return Given->second;
  // Each load of a stride is a value of its own.
  const bool IsUnit = llvm::any_of(UnitStrides, [&](const Value *Unit) {
    return Unit == V || (Unit->is(Op::Load) && V->is(Op::Load) &&
                         Unit->address() == V->address());
  });
  return IsUnit ? std::optional(1) : std::nullopt;
}

static void chooseBlock(const KernelModel &Model, Configuration &C) {
  const Launch::Shape &Given = C.From->Block;
  const auto [UsesX, UsesY, UsesZ] = Model.UsesThreadAxis;
  const int64_t Most = Model.MaxThreads.value_or(AssumedBlockThreads);
  C.BlockAssumed = !Given[0] || (UsesY && !Given[1]);
  C.Block[2] = Given[2].value_or(UsesZ ? 2 : 1);
  // The threads along an axis that is never read would all do the same.
  if (Given[0].value_or(!UsesX && UsesY && !Given[1]) == 1) {
    C.Block[0] = 1;
    C.Block[1] = Given[1].value_or(UsesY ? Most : 1);
    return;
  }
  C.Block[1] =
      Given[1].value_or(UsesY ? std::max(8 / std::min<int64_t>(C.Block[2], 8),
                                         WarpSize / Given[0].value_or(WarpSize))
                              : 1);
  C.Block[0] = Given[0].value_or(C.Block[1] * C.Block[2] > 1 ? WarpSize : Most);
  // A square tile that is indexed by x shows how wide the block can be.
  for (const int64_t Side : {16, 8})
    if (!Given[0] && !Given[1] && UsesY && !fitsSharedArrays(Model, C))
      C.Block[0] = C.Block[1] = Side;
}

static std::vector<Configuration> findConfigurations(const KernelModel &Model) {
  static const Launch Unseen;
  std::vector<Configuration> Result;
  std::set<std::tuple<Launch::Shape, Launch::Shape, decltype(Launch::Arguments),
                      decltype(Launch::Strides)>>
      Seen;
  std::map<Launch::Shape, unsigned> Alike;
  for (const Launch &L : Model.Launches.empty()
                             ? llvm::ArrayRef(Unseen)
                             : llvm::ArrayRef(Model.Launches)) {
    if (!Seen.emplace(L.Block, L.Grid, L.Arguments, L.Strides).second ||
        ++Alike[L.Block] > limits::LaunchesOfOneShape)
      continue;
    Configuration &C = Result.emplace_back();
    C.From = &L;
    C.Of = &Model;
    C.UnitStrides = unitStrides(layoutsOf(Model).Views, L);
    chooseBlock(Model, C);
  }
  return Result;
}

const std::vector<Configuration> &configurations(const KernelModel &Model) {
  return Model.analysis<findConfigurations>();
}

} // namespace warplint
