#include "checks/double-promotion/Promotions.h"
#include "ast/Precision.h"
#include "ast/SourceQueries.h"
#include "nvcc/Unrolling.h"
#include "target/Nvcc.h"

using namespace clang;

namespace warplint {
namespace {

/// Reads the `double` part of one expression.
class Reader {
public:
  Reader(Promotion &P, const ASTContext &Context) : P(P), Context(Context) {}

  /// Whether the expression is computed in `double`, and by accident.
  bool read(const Expr &Root) {
    if (const auto *Test = dyn_cast<BinaryOperator>(&Root);
        Test && Test->isComparisonOp())
      return readComparison(*Test);
    const auto *Compound = dyn_cast<CompoundAssignOperator>(&Root);
    collect(Compound ? *Compound->getRHS() : Root);
    Floats += Compound != nullptr;
    P.Conversions += Floats + 1;
    return !Deliberate && Floats && (!P.Literals.empty() || P.Function) &&
           !staysFloat(Root, Context);
  }

private:
  bool readComparison(const BinaryOperator &Test) {
    collect(*Test.getLHS());
    collect(*Test.getRHS());
    P.Compares = true;
    P.Conversions += Floats;
    return !Deliberate && Floats && (!P.Literals.empty() || P.Function) &&
           !staysFloat(Test, Context);
  }

  void collect(const Expr &Whole) {
    const Expr &E = bare(Whole);
    const auto *Binary = dyn_cast<BinaryOperator>(&E);
    const auto *Unary = dyn_cast<UnaryOperator>(&E);
    if (const auto *Literal = dyn_cast<FloatingLiteral>(&E)) {
      P.Literals.push_back(Literal);
    } else if (const Expr *Init = deducedDouble(E)) {
      // Its other uses may need the precision, so the edit is the user's.
      P.Mechanical = false;
      if (Deduced.insert(Init).second)
        collect(*Init);
    } else if (promotesClass(E)) {
      P.Mechanical = false;
      ++Floats;
      for (const Expr *Operand : cast<CallExpr>(E).arguments())
        if (Operand->getType()->isDoubleType())
          collect(*Operand);
    } else if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&E)) {
      Floats +=
          Cast->getCastKind() == CK_FloatingCast && !doubleConstant(E, Context);
      Deliberate |= Cast->getCastKind() != CK_FloatingCast &&
                    Cast->getCastKind() != CK_IntegralToFloating;
    } else if (Binary &&
               (Binary->isAdditiveOp() || Binary->isMultiplicativeOp())) {
      P.Conversions +=
          Binary->getOpcode() == BO_Div && !doubleConstant(E, Context)
              ? DoubleCallConversions / 2
              : 0;
      collect(*Binary->getLHS());
      collect(*Binary->getRHS());
    } else if (Unary && Unary->isArithmeticOp()) {
      collect(*Unary->getSubExpr());
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
      collect(*Choice->getTrueExpr());
      collect(*Choice->getFalseExpr());
    } else if (const auto *Call = dyn_cast<CallExpr>(&E);
               Call && isMath(*Call)) {
      collectCall(*Call);
    } else {
      Deliberate = true;
    }
  }

  bool isMath(const CallExpr &Call) const {
    const FunctionDecl *Callee = Call.getDirectCallee();
    return Callee && Callee->getIdentifier() &&
           !Callee->getName().starts_with("__") && Call.getNumArgs() &&
           Context.getSourceManager().isInSystemHeader(Callee->getLocation()) &&
           llvm::all_of(Call.arguments(), [](const Expr *E) {
             return E->getType()->isArithmeticType();
           });
  }

  void collectCall(const CallExpr &Call) {
    const size_t Before = P.Literals.size();
    const int64_t FloatsBefore = Floats;
    for (const Expr *Argument : Call.arguments())
      if (Argument->getType()->isDoubleType())
        collect(*Argument);
      else
        Floats += Argument->getType()->isFloat32Type();
    auto IsReal = [](const Expr *E) {
      return E->IgnoreImpCasts()->getType()->isFloatingType();
    };
    if (isPower(Call) && Floats > FloatsBefore && IsReal(Call.getArg(0)) &&
        (smallExponent(Call) || !IsReal(Call.getArg(1))))
      P.Powers.push_back(&Call);
    else
      P.Mechanical &=
          P.Literals.size() > Before && llvm::all_of(Call.arguments(), IsReal);
    if (Floats == FloatsBefore)
      return;
    const StringRef Name = Call.getDirectCallee()->getName();
    const bool Cheap =
        llvm::is_contained({"fabs", "abs", "fmin", "fmax", "min", "max", "fma",
                            "floor", "ceil", "copysign"},
                           Name);
    P.Conversions += Cheap ? 0 : DoubleCallConversions;
    P.Function = P.Function ? P.Function : Call.getDirectCallee();
  }

  Promotion &P;
  const ASTContext &Context;
  int64_t Floats = 0;
  bool Deliberate = false;
  llvm::SmallPtrSet<const Expr *, 4> Deduced;
};

/// The innermost loop in which \p N must be computed again; null if none.
const Loop *repeatingLoop(const Narrowing &N) {
  const Loop *L = N.At.InLoop;
  while (L && (L->unrolled() || !variesIn(N.Result, *L)))
    L = L->At.InLoop;
  return L;
}

} // namespace

std::vector<Promotion> findPromotions(const KernelModel &Model) {
  const ASTContext &Context = Model.Kernel->getASTContext();
  std::vector<Promotion> Result;
  std::vector<const Loop *> Loops;
  llvm::DenseMap<const Loop *, std::pair<int64_t, int64_t>> Passes;
  for (const Narrowing &N : Model.Narrowings) {
    Promotion P;
    P.At = N.At;
    if (!Model.isLive(N.Result) ||
        Model.variation(N.Result) == Variation::Constant ||
        Context.getSourceManager().isInSystemHeader(
            N.At.In->Function->getLocation()) ||
        !Reader(P, Context).read(*cast<Expr>(N.At.Node)))
      continue;
    const bool Copied = N.At.InLoop && variesIn(N.Result, *N.At.InLoop);
    Loops.push_back(repeatingLoop(N));
    Passes[Loops.back()].first +=
        P.Conversions * (Copied ? unrolledCopies(N.At) : 1);
    Result.push_back(std::move(P));
  }

  for (auto &[L, Pass] : Passes)
    for (const Access &A :
         L ? within(Model.Accesses, *L) : ArrayRef(Model.Accesses))
      if (A.isIn(Space::Global) && Model.isLive(A) &&
          Model.variation(A.Address) >= Variation::Thread &&
          (!L || variesIn(A.Address, *L)))
        Pass.second += unrolledCopies(A.At);
  for (const auto &[P, L] : llvm::zip(Result, Loops))
    std::tie(P.PassConversions, P.PassAccesses) = Passes[L];
  return Result;
}

} // namespace warplint
