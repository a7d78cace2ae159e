#include "nvcc/StackFrame.h"
#include "nvcc/ParameterCopies.h"
#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"

namespace warplint {

using Cause = LocalArray::Cause;

/// The slow path of `sin`, in float and in double, and an argument of `printf`.
/// From ptxas 13.0 for sm_90.
constexpr int64_t SlowSinBytes = 32, SlowWideSinBytes = 40, ArgumentBytes = 8;

int64_t otherFrameBytes(const KernelModel &Model) {
  int64_t Math = 0, Printed = 0, Copied = 0;
  for (const Work &W : Model.Works)
    if (W.Does == Arithmetic::Sin && Model.isLive(W.Result) &&
        Model.variation(W.Result) != Variation::Constant)
      Math = std::max(Math, W.Wide ? SlowWideSinBytes : SlowSinBytes);
  for (const Effect &E : Model.Effects)
    if (const auto *Call = clang::dyn_cast_or_null<clang::CallExpr>(E.At.Node);
        Call && Call->getDirectCallee() &&
        Call->getDirectCallee()->isVariadic())
      Printed =
          std::max<int64_t>(Printed, (Call->getNumArgs() - 1) * ArgumentBytes);
  for (const ParameterCopy &Copy : parameterCopiesOf(Model))
    Copied += Copy.Storage->Whole.Bytes;
  return Math + Printed + Copied + Model.Machine->SpillStores;
}

/// The least that an array in memory takes there. A record is split up, and
/// only the array that is indexed stays.
static int64_t leastBytes(const LocalArray &A, const KernelModel &Model) {
  int64_t Least = A.Storage->Whole.Bytes;
  for (const Access &Use : Model.Accesses)
    if (Use.Target == A.Storage && Use.Address->Base->Bytes)
      Least = std::min(Least, Use.Address->Base->Bytes);
  return Least;
}

void reconcileWithPtxasFrame(std::vector<LocalArray> &Placed,
                             std::vector<LocalArray> Suspects,
                             const KernelModel &Model) {
  const int64_t Frame = Model.Machine->FrameBytes;
  int64_t Left = Frame - otherFrameBytes(Model);
  llvm::DenseSet<const clang::VarDecl *> Taken;
  llvm::erase_if(Placed, [&](const LocalArray &A) {
    if (A.Why == Cause::NeverRead)
      return false;
    if (!Frame || A.InDoubt ||
        (A.Why == Cause::PointedAt && A.Storage->Whole.Bytes > Frame)) {
      if (A.InDoubt)
        Suspects.push_back(A);
      return true;
    }
    if (A.Why != Cause::Spill && leastBytes(A, Model) > Frame)
      return true;
    if (A.Why != Cause::Spill && Taken.insert(A.Storage->Variable).second)
      Left -= A.Storage->Whole.Bytes;
    return false;
  });
  llvm::sort(Suspects, [](const LocalArray &A, const LocalArray &B) {
    auto Rank = [](const LocalArray &X) {
      return std::tuple(!X.InDoubt, X.Why == Cause::Unexplained,
                        -X.Storage->Whole.Bytes, X.Storage->Declared);
    };
    return Rank(A) < Rank(B);
  });
  // An array with no sign against it must be the only one that could be meant.
  auto IsOnlyFit = [&](const LocalArray &A) {
    auto Fits = [&](const LocalArray &X) {
      return X.Storage->Whole.Bytes <= Left &&
             2 * X.Storage->Whole.Bytes > Left;
    };
    return !Model.Machine->SpillStores && Fits(A) &&
           llvm::none_of(Suspects, [&](const LocalArray &X) {
             return X.Storage->Variable != A.Storage->Variable && Fits(X);
           });
  };
  for (LocalArray &A : Suspects)
    if (const int64_t Bytes = leastBytes(A, Model);
        Taken.contains(A.Storage->Variable) ||
        (A.Why == Cause::Unexplained ? IsOnlyFit(A) : Bytes <= Left)) {
      Left -= Taken.insert(A.Storage->Variable).second ? Bytes : 0;
      A.InDoubt = false;
      Placed.push_back(A);
    }
}

} // namespace warplint
