// The lengths here were fitted to ptxas 13.0 for sm_90, on the kernels that
// tools/accuracy generates from seeds below 900,000.

#include "analysis/Selects.h"
#include "analysis/Algebra.h"
#include "analysis/Unrolling.h"
#include "clang/AST/Decl.h"

namespace warplint {
namespace {

constexpr int64_t Any = Interval::Unbounded;
/// Elements times accesses, above which the selects are too many.
constexpr int64_t MaxSelects = 192;

/// The most elements that may stay. ptxas tries harder for a busy array, which
/// a loop also reads much of at constant indices.
struct Longest {
  int64_t Quiet, Busy;
};

bool repeats(const Point &P, bool RunTimeBoundOnly) {
  for (const Loop *L = P.InLoop; L; L = L->At.InLoop)
    if (!L->unrolled() && !(RunTimeBoundOnly && L->MaxTrips))
      return true;
  return false;
}

bool isLoaded(const Value *Index) {
  bool Loaded = false;
  walk(Index, [&](const Value *V) {
    Loaded |= V->is(Op::Load);
    return !V->is(Op::Phi);
  });
  return Loaded;
}

bool isPartlyUnrolled(const Loop *L) {
  return L && L->MaxTrips && L->Pragma > 1;
}

Longest longestFor(const RunTimeIndex &Index, bool Plain) {
  const Access &A = *Index.Made;
  const Loop *L = Index.Rolled;
  if (Index.Compared)
    return {6, 6};
  if (!L) {
    if (!repeats(A.At, false))
      return A.isLoad() ? Longest{48, 32} : Longest{64, 128};
    // A ring or a stack is indexed by a counter.
    if (!isLoaded(A.Address))
      return {10, 16};
    return A.isLoad() ? Longest{8, 12} : Longest{4, 10};
  }

  // A plain array's length bounds the loop, which nvcc may then unroll after
  // all.
  if (Plain && isPartlyUnrolled(L))
    return {100, Any};
  if (Plain && L->Pragma != 1 && !L->ExactTrips)
    return {12, 64};
  if (!L->MaxTrips)
    return {6, 10};
  if (repeats(A.At, true))
    return {5, isPartlyUnrolled(L) ? 6 : 8};
  if (isPartlyUnrolled(L))
    return {6, A.isLoad() ? 24 : 100};
  return A.isLoad() ? Longest{10, 128} : Longest{24, Any};
}

} // namespace

bool mayStayInRegisters(const Object &Array, llvm::ArrayRef<const Access *> All,
                        llvm::ArrayRef<RunTimeIndex> Indices) {
  const bool Plain = Array.Variable->getType()->isArrayType();
  uint64_t ReadInLoops = 0;
  for (const Access *A : All)
    if (A->isLoad() && repeats(A->At, true) &&
        llvm::none_of(Indices, [&](const auto &I) { return I.Made == A; }))
      ReadInLoops = llvm::SaturatingMultiplyAdd<uint64_t>(
          A->Bytes, unrolledCopies(A->At), ReadInLoops);
  const bool Busy = ReadInLoops >= static_cast<uint64_t>(Array.Whole.Bytes) / 4;

  int64_t Copies = 0;
  return llvm::all_of(Indices, [&](const RunTimeIndex &Index) {
    const int64_t Width = Index.Made->Width;
    const int64_t Length = Array.Whole.Bytes / std::max<int64_t>(Width, 1);
    // Selects are for words, and for the halves of a record.
    if (Width != 4 && (Width != 2 || Plain))
      return Width < 4 && Plain &&
             ((Width == 2 && (Length == 3 || Length == 5)) ||
              (isPartlyUnrolled(Index.Rolled) && Length <= 8));
    if (!Index.Rolled)
      Copies += unrolledCopies(Index.Made->At);
    const Longest Most = longestFor(Index, Plain);
    return Length <= (Busy ? Most.Busy : Most.Quiet) &&
           (Length < 8 || Copies <= MaxSelects / Length);
  });
}

} // namespace warplint
