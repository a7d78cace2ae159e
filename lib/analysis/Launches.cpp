#include "analysis/Launches.h"
#include "analysis/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {
namespace {

using Number = std::optional<int64_t>;
/// Stands for a whole integer where an axis of a dim3 could.
constexpr int Scalar = -1;

bool isTimer(const FunctionDecl &Callee) {
  if (!Callee.getIdentifier())
    return false;
  const StringRef Name = Callee.getName();
  return Name.contains_insensitive("timer") ||
         llvm::is_contained({"cudaEventRecord", "now", "clock", "clock_gettime",
                             "gettimeofday", "omp_get_wtime", "MPI_Wtime"},
                            Name);
}

/// One function's launches, and the uses of its variables.
class HostFunction {
public:
  explicit HostFunction(const FunctionDecl &Function)
      : Context(Function.getASTContext()), Body(Function.getBody()) {
    SmallVector<const Stmt *> Stack{Body};
    while (!Stack.empty()) {
      const Stmt *S = Stack.pop_back_val();
      note(*S);
      const size_t First = Stack.size();
      llvm::copy_if(S->children(), std::back_inserter(Stack),
                    [](const Stmt *Child) { return Child; });
      std::reverse(Stack.begin() + First, Stack.end());
    }
  }

  void addTo(LaunchMap &Launches) {
    if (Calls.empty())
      return;
    Parents.emplace(Body);
    for (const auto &[Call, TimersBefore] : Calls) {
      Current = Call;
      Launch L;
      L.Location = Call->getBeginLoc();
      L.Timed = TimersBefore > 0 && TimersBefore < Timers;
      for (int Axis = 0; Axis < 3; ++Axis)
        if (const Number N = evaluate(Call->getConfig()->getArg(1), Axis);
            N >= 1 && N <= 1024)
          L.Block[Axis] = N;
      for (const Expr *Argument : Call->arguments())
        L.Arguments.push_back(Argument->getType()->isIntegralOrEnumerationType()
                                  ? evaluate(Argument, Scalar)
                                  : std::nullopt);
      Launches[Call->getDirectCallee()->getCanonicalDecl()].push_back(L);
    }
  }

private:
  void note(const Stmt &S) {
    if (const auto *Reference = dyn_cast<DeclRefExpr>(&S))
      Uses.push_back(Reference);
    const auto *Call = dyn_cast<CallExpr>(&S);
    if (!Call || !Call->getDirectCallee())
      return;
    const auto *Kernel = dyn_cast<CUDAKernelCallExpr>(Call);
    if (Kernel && Kernel->getConfig() && Kernel->getConfig()->getNumArgs() > 1)
      Calls.emplace_back(Kernel, Timers);
    Timers += isTimer(*Call->getDirectCallee());
  }

  Number evaluate(const Expr *E, int Axis) {
    constexpr unsigned MaxSteps = 100000, MaxDepth = 32;
    const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
    if (Depth > MaxDepth || ++Steps > MaxSteps || E->containsErrors())
      return std::nullopt;
    if (const Number N =
            Axis == Scalar ? integerConstant(*E, Context) : Number())
      return N;
    if (const Expr *Inner = transparentOperand(*E))
      return evaluate(Inner, Axis);
    if (const auto *Cast = dyn_cast<CastExpr>(E))
      return evaluate(Cast->getSubExpr(), Axis);
    if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
      return evaluate(Temporary->getSubExpr(), Axis);
    if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
      return evaluateVariable(dyn_cast<VarDecl>(Reference->getDecl()), Axis);
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return Axis == Scalar && axisOf(*Member) != Scalar
                 ? evaluate(Member->getBase(), axisOf(*Member))
                 : std::nullopt;
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(E);
        Construct && Axis != Scalar) {
      if (Construct->getNumArgs() == 3)
        return evaluate(Construct->getArg(Axis), Scalar);
      if (Construct->getConstructor()->isCopyOrMoveConstructor())
        return evaluate(Construct->getArg(0), Axis);
    }
    if (const auto *Binary = dyn_cast<BinaryOperator>(E);
        Binary && Axis == Scalar && E->getType()->isIntegerType() &&
        (Binary->isAdditiveOp() || Binary->isMultiplicativeOp() ||
         Binary->isShiftOp())) {
      const Number A = evaluate(Binary->getLHS(), Scalar);
      const Number B = A ? evaluate(Binary->getRHS(), Scalar) : Number();
      if (A && B)
        return applyOperator(operatorFor(Binary->getOpcode()), *A, *B);
    }
    return std::nullopt;
  }

  static int axisOf(const MemberExpr &Member) {
    const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
    return Field && !Member.isArrow() && Field->getParent()->getName() == "dim3"
               ? static_cast<int>(Field->getFieldIndex())
               : Scalar;
  }

  /// Whether \p S always runs before the launch.
  bool precedesLaunch(const Stmt *S) const {
    const Stmt *Block = Parents->getParent(S);
    if (isa_and_nonnull<ExprWithCleanups>(Block))
      Block = Parents->getParent(S = Block);
    const Stmt *Launching = Current;
    while (Launching && Parents->getParent(Launching) != Block)
      Launching = Parents->getParent(Launching);
    if (!Launching || !isa_and_nonnull<CompoundStmt>(Block))
      return false;
    return *llvm::find_if(Block->children(), [&](const Stmt *Child) {
      return Child == S || Child == Launching;
    }) != Launching;
  }

  Number evaluateVariable(const VarDecl *Variable, int Axis) {
    if (!Variable || isa<ParmVarDecl>(Variable) ||
        Variable->getType()->isReferenceType())
      return std::nullopt;
    const Expr *Source = Variable->getAnyInitializer();
    if (Variable->getType().isConstQualified())
      return Source ? evaluate(Source, Axis) : std::nullopt;
    if (!Variable->hasLocalStorage())
      return std::nullopt;

    int SourceAxis = Axis;
    unsigned Writes = 0;
    for (const DeclRefExpr *Use : Uses) {
      if (Use->getDecl() != Variable)
        continue;
      const Stmt *Place = Use, *User = Parents->getParentIgnoreParens(Use);
      if (const auto *Member = dyn_cast_or_null<MemberExpr>(User)) {
        if (axisOf(*Member) != Axis && axisOf(*Member) != Scalar)
          continue;
        User = Parents->getParentIgnoreParens(Place = Member);
      }
      if (const auto *Cast = dyn_cast_or_null<ImplicitCastExpr>(User);
          Cast && (Cast->getCastKind() == CK_LValueToRValue ||
                   Cast->getType().isConstQualified()))
        continue;

      const auto *Assign = dyn_cast_or_null<BinaryOperator>(User);
      const auto *Copy = dyn_cast_or_null<CXXOperatorCallExpr>(User);
      if (Assign && Assign->getOpcode() == BO_Assign &&
          Assign->getLHS() == Place) {
        Source = Assign->getRHS();
        SourceAxis = Scalar;
      } else if (Copy && Copy->getOperator() == OO_Equal &&
                 Copy->getArg(0) == Place) {
        Source = Copy->getArg(1);
      } else {
        return std::nullopt;
      }
      if (++Writes > 1 || !precedesLaunch(User))
        return std::nullopt;
    }
    // With a value of its own too, it may have been read before the write.
    if (Writes && Axis == Scalar && Variable->hasInit())
      return std::nullopt;
    return Source ? evaluate(Source, SourceAxis) : std::nullopt;
  }

  const ASTContext &Context;
  Stmt *Body;
  std::optional<ParentMap> Parents;
  SmallVector<const DeclRefExpr *> Uses;
  SmallVector<std::pair<const CUDAKernelCallExpr *, unsigned>> Calls;
  const CUDAKernelCallExpr *Current = nullptr;
  unsigned Timers = 0, Depth = 0, Steps = 0;
};

} // namespace

void findLaunches(const FunctionDecl &Host, LaunchMap &Launches) {
  if (Host.getBody())
    HostFunction(Host).addTo(Launches);
}

} // namespace warplint
