#include "prove/Overruns.h"
#include "clang/AST/Decl.h"

namespace warplint {

std::optional<int64_t> extentOf(const Object &O, const BlockSetup &Setup) {
  if (isDynamicShared(O))
    return Setup.DynamicSharedBytes;
  if (O.Whole.Bytes)
    return O.Whole.Bytes;
  const auto It = Setup.Allocations.find(O.Slot.value_or(-1));
  return It == Setup.Allocations.end() ? std::nullopt
                                       : std::optional(It->second);
}

std::optional<int64_t> Overruns::offsetOutside(const Access &A, size_t Thread) {
  const BlockValue &Address = Values.evaluate(A.Address);
  // Only global memory has addresses of 64 bits.
  const int64_t Offset = A.isIn(Space::Global)
                             ? Address.Number[Thread]
                             : llvm::SignExtend64<32>(Address.Number[Thread]);
  return Address.Symbol[Thread] == BlockEvaluator::symbolOf(*A.Target) &&
                 (Offset < 0 || Offset > Bytes - A.Bytes)
             ? std::optional(Offset)
             : std::nullopt;
}

bool Overruns::wants(const Access &A) {
  Bytes = extentOf(*A.Target, Values.Setup).value_or(INT64_MAX);
  const BlockValue &Address = Values.evaluate(A.Address);
  const auto [Least, Most] = std::minmax_element(Address.Number.items().begin(),
                                                 Address.Number.items().end());
  Values.Work += 20 + static_cast<int64_t>(Address.size());
  return *Least < 0 || *Most > Bytes - A.Bytes;
}

void Overruns::access(const Access &A, const Threads &By) {
  Values.Work += Values.Setup.threads();
  for (int64_t T = 0; T < Values.Setup.threads(); ++T)
    if (By.Come[T] == Reach::Yes)
      if (const std::optional<int64_t> Offset = offsetOutside(A, T)) {
        outside(A, By, T, *A.Target, *Offset, Bytes);
        return;
      }
}

/// Whether the array has a record for each thread, and the threads step through
/// it by a larger one. No bound on them makes sense of that.
static bool hasWrongStride(const BlockValue &Address, int64_t Threads,
                           int64_t Extent) {
  const int64_t Record = Extent / Threads;
  const int64_t Stride = Address.Number[Threads > 1] - Address.Number[0];
  return Extent % Threads == 0 && Record > 0 && Stride > Record &&
         Stride < 2 * Record && Address.Rests.Level == Trust::Fact &&
         Address.Number[Threads - 1] - Address.Number[0] ==
             Stride * (Threads - 1);
}

void Overruns::outside(const Access &A, const Threads &By, int64_t Thread,
                       const Object &Target, int64_t Offset, int64_t Extent) {
  if (Values.Setup.IsGuessed && Thread > 0)
    return;
  if (llvm::any_of(Found,
                   [&](const Overrun &O) { return O.Target == &Target; }))
    return;
  const BlockValue &Address = Values.evaluate(A.Address);
  const Trust Rests = (By.Rests | Address.Rests).Level;
  auto UsesLaunch = [&](Op Register) {
    auto Is = [&](const Value *V) { return V->is(Register); };
    return dependsOn(A.Address, Is) ||
           (A.At.Guard && dependsOn(A.At.Guard, Is));
  };
  if ((Rests == Trust::Size &&
       !hasWrongStride(Address, Values.Setup.threads(), Extent)) ||
      (Rests != Trust::Fact &&
       dependsOn(A.Address,
                 [](const Value *V) { return V->is(Op::BlockIdx); })) ||
      (Values.Setup.IsGuessed && UsesLaunch(Op::BlockDim)))
    return;
  Found.push_back(
      {{Values.Setup, Rests, &Target, Offset}, {&A, Thread}, Extent});
}

} // namespace warplint
