#include "warp/AlignedRuns.h"
#include "warp/Unrolled.h"
#include "clang/AST/ExprCXX.h"
#include <numeric>

namespace warplint {
namespace {

/// The copies that nvcc makes of the body of a loop that stays.
constexpr int64_t PartialUnroll = 4;
/// Costlier work under a condition gets a branch, and not a select.
constexpr unsigned MaxSelectedCost = 2;

/// nvcc leaves alone `__ldg` and its like, and a class such as __half.
bool mayJoin(const Access &A) {
  const auto *Node = clang::dyn_cast_or_null<clang::Expr>(A.At.Node);
  return A.isIn(Space::Global) && A.Kind != AccessKind::Atomic && !A.Volatile &&
         A.Width > 0 && A.Bytes == A.Width && Node &&
         !clang::isa<clang::CallExpr, clang::CXXConstructExpr>(Node) &&
         !A.At.In->InLibrary &&
         (A.Bytes > 2 || !Node->getType()->isRecordType());
}

/// nvcc forgets the alignment of a pointer that a rolled loop advances.
bool followsMovingPointer(const Access &A) {
  bool Found = false;
  walk(A.Address, [&](const Value *V) {
    Found |= V->Base && V->is(Op::Phi) && !V->InLoop->unrolled();
    return V->Base != nullptr;
  });
  return Found;
}

class Runs {
public:
  explicit Runs(const KernelModel &Model) : Model(Model), Math(Model) {
    for (const Access &A : Model.Accesses)
      if (A.isIn(Space::Global) && Model.isLive(A))
        Copies.try_emplace(&A, A, Math.expand(A.Address));
  }

  AlignedRun of(const Access &A, const Value &Pointer, int64_t Bytes) {
    AlignedRun Result{A.Width};
    if (!mayJoin(A) || !Copies.count(&A) || followsMovingPointer(A))
      return Result;
    const Unrolled &Own = Copies.at(&A);
    Polynomial Offset = Own.Base + Math.expand(&Pointer) * -1;
    const int64_t Start = Offset.constantTerm();
    const int64_t Step = stepOfPartialUnroll(A, Own);
    if (Step)
      Offset = Offset.without(*Own.At->InLoop->Counter);
    int64_t Most =
        std::gcd(std::gcd(Bytes, MaxAccessBytes), Step * PartialUnroll);
    for (const auto &[Atoms, Factor] : Offset.terms())
      if (!Atoms.empty())
        Most = std::gcd(Most, Factor % MaxAccessBytes);

    const int64_t First = Start + Own.Offsets.front();
    std::set<int64_t> Used;
    for (const auto &[Other, Its] : Copies) {
      if (Other->Kind != A.Kind || Other->Width != A.Width ||
          Its.At->Guard != Own.At->Guard || Its.At->InLoop != Own.At->InLoop ||
          Its.Base.terms() != Own.Base.terms() || !mayJoin(*Other))
        continue;
      llvm::SmallVector<int64_t> Near;
      for (const int64_t At : Its.Offsets)
        for (int64_t Copy = 0; Copy < PartialUnroll; ++Copy)
          if (const int64_t Place = Start + At + Copy * Step;
              (Place & -Most) == (First & -Most))
            Near.push_back(Place);
      if (Near.empty())
        continue;
      if (const Point *Break = breakBetween(A, Own, Its))
        Result.Break = Break;
      else
        Used.insert(Near.begin(), Near.end());
    }
    Result.Width = widestPiece(A, First, Used, Most);
    return Result;
  }

private:
  /// Zero unless the copies of the loop around \p Own follow one another.
  int64_t stepOfPartialUnroll(const Access &A, const Unrolled &Own) {
    const Loop *L = Own.At->InLoop;
    // nvcc makes the odd trips of a known number first.
    if (!L || L->Pragma == 1 || !L->Continues->is(Op::Less) ||
        !variesIn(L->Continues->lhs(), *L) || !isOnEveryTrip(*Own.At, *L) ||
        (L->ExactTrips && *L->MaxTrips % PartialUnroll))
      return 0;
    const int64_t Step =
        Own.Base.coefficientOf(*L->Counter).constant().value_or(0);
    return Step > 0 && Step < MaxAccessBytes &&
                   !breakIn(A, Own, L->At.Order, L->End)
               ? Step
               : 0;
  }

  const Point *breakBetween(const Access &A, const Unrolled &Own,
                            const Unrolled &Other) const {
    return breakIn(A, Own, std::min(Own.At->Order, Other.At->Order),
                   std::max(Own.End, Other.End));
  }

  const Point *breakIn(const Access &A, const Unrolled &Own, unsigned From,
                       unsigned To) const {
    auto IsInBranch = [&](const Point *P) {
      while (P->InLoop != Own.At->InLoop && isCopiedOut(*P))
        P = &P->InLoop->At;
      // A loop's own test comes before the guard of its body.
      return P->InLoop != Own.At->InLoop ||
             (P->Guard != Own.At->Guard &&
              (!Own.At->Guard || P->Guard != Own.At->Guard->outerGuard()));
    };
    if (const auto Effects = between(Model.Effects, From, To); !Effects.empty())
      return &Effects.front().At;
    // Inline PTX counts too, as in the conversions of __half.
    for (const Work &W : between(Model.Works, From, To))
      if (Model.isLive(W.Result) &&
          (branchesInPtx(W.Does, W.Wide) ||
           clang::isa_and_nonnull<clang::AsmStmt>(W.At.Node) ||
           (W.Cost > MaxSelectedCost && IsInBranch(&W.At))))
        return &W.At;
    for (const Access &Other : between(Model.Accesses, From, To))
      if (Model.isLive(Other) && !Other.isIn(Space::Local) &&
          (IsInBranch(&Other.At) || Other.Volatile ||
           Other.Kind == AccessKind::Atomic || mayMeet(A, Other, From)))
        return &Other.At;
    return nullptr;
  }

  bool mayMeet(const Access &A, const Access &Other, unsigned From) const {
    if ((A.isLoad() && Other.isLoad()) ||
        (Other.Target && !Other.isIn(Space::Global)))
      return false;
    if (Other.Target == A.Target)
      return Copies.at(&A).Base.terms() != Copies.at(&Other).Base.terms();
    return !Other.Target || mayAlias(A, Other, From);
  }

  const KernelModel &Model;
  Algebra Math;
  std::map<const Access *, Unrolled> Copies;
};

Runs makeRuns(const KernelModel &Model) { return Runs(Model); }

} // namespace

int64_t widestPiece(const Access &A, int64_t Own, const std::set<int64_t> &Used,
                    int64_t Most) {
  int64_t Run = Most;
  for (; Run > A.Width; Run /= 2) {
    const int64_t Filled =
        A.Width * std::distance(Used.lower_bound(Own & -Run),
                                Used.lower_bound((Own & -Run) + Run));
    if (A.isLoad() ? Filled > Run / 2 : Filled == Run)
      break;
  }
  return std::max(Run, A.Width);
}

AlignedRun alignedRun(const Access &A, const Value &Pointer, int64_t Bytes,
                      const KernelModel &Model) {
  return Model.analysis<makeRuns>().of(A, Pointer, Bytes);
}

int64_t hintedWidth(const Access &A, const KernelModel &Model) {
  int64_t Width = A.Width;
  for (const AlignmentHint &Hint : Model.AlignmentHints)
    if (Hint.At.Order <= A.At.Order && Hint.Pointer->Base &&
        Hint.Pointer->Base->Owner == A.Target)
      Width = std::max(Width,
                       alignedRun(A, *Hint.Pointer, Hint.Bytes, Model).Width);
  return Width;
}

} // namespace warplint
