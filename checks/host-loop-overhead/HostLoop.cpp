#include "checks/host-loop-overhead/HostLoop.h"
#include "ast/SourceQueries.h"
#include "host/HostCalls.h"
#include "host/HostValues.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warplint {

StringRef calleeName(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee ? runtimeName(*Callee) : "";
}

const ValueDecl *baseOf(const Expr &Whole) {
  const Expr *E = Whole.IgnoreParenCasts();
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return baseOf(*Unary->getSubExpr());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return baseOf(*Element->getBase());
  if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
    return baseOf(*(Sum->getRHS()->getType()->isPointerType() ? Sum->getRHS()
                                                              : Sum->getLHS()));
  return dyn_cast_or_null<ValueDecl>(E->getReferencedDeclOfCallee());
}

/// As in `do { ... } while (0)`.
static bool runsOnce(const Stmt &S, const ASTContext &Context) {
  const auto *Loop = dyn_cast<DoStmt>(&S);
  return Loop && integerConstant(*Loop->getCond(), Context) == 0;
}

HostLoop::HostLoop(const Stmt &Node, const FunctionDecl &Function)
    : Node(Node), Function(Function) {
  if (runsOnce(Node, Function.getASTContext())) {
    Trips = 1;
    return;
  }
  read(Node);
  if (const auto *Range = dyn_cast<CXXForRangeStmt>(&Node))
    Changed.insert(Range->getLoopVariable());
  readHeader();
}

HostLoop::HostLoop(const HostLoop &Outer, const CallExpr &Call,
                   const FunctionDecl &Callee)
    : Node(*Callee.getBody()), Function(Callee), Trips(Outer.Trips),
      Changed(Outer.Changed) {
  for (const auto &[Parameter, Argument] :
       llvm::zip(Callee.parameters(), Call.arguments()))
    if (Outer.varies(*Argument))
      Changed.insert(Parameter);
  read(Node);
}

void HostLoop::read(const Stmt &Body) {
  const ASTContext &Context = Function.getASTContext();
  SmallVector<std::pair<const Stmt *, bool>> Pending{{&Body, false}};
  while (!Pending.empty()) {
    const auto [S, Sometimes] = Pending.pop_back_val();
    const bool Repeats = S != &Body && isLoop(*S) && !runsOnce(*S, Context);
    DoesMore |= Repeats || isa<LambdaExpr, RecoveryExpr>(S);
    if (Sometimes)
      Irregular.insert(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    if (Binary && Binary->isAssignmentOp())
      Changed.insert(baseOf(*Binary->getLHS()));
    else if (Unary &&
             (Unary->isIncrementDecrementOp() ||
              Unary->getOpcode() == UO_AddrOf) &&
             !isa<ArraySubscriptExpr>(Unary->getSubExpr()->IgnoreParens()))
      Changed.insert(baseOf(*Unary->getSubExpr()));
    else if (const auto *Call = dyn_cast<CallExpr>(S))
      readCall(*Call);
    else if (const auto *Declaration = dyn_cast<DeclStmt>(S))
      for (const Decl *D : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->hasLocalStorage() && !Sometimes)
          Variables.push_back(Variable);

    const auto *Test = dyn_cast<IfStmt>(S);
    const size_t First = Pending.size();
    for (const Stmt *Child : S->children())
      if (Child && !isa<LambdaExpr>(S))
        Pending.emplace_back(Child, Sometimes || Repeats ||
                                        isa<SwitchStmt>(S) ||
                                        (Test && (Child == Test->getThen() ||
                                                  Child == Test->getElse())));
    std::reverse(Pending.begin() + First, Pending.end());
  }
}

void HostLoop::readCall(const CallExpr &Call) {
  static const llvm::Regex Runtime(
      "^(cuda|cublas|cudnn|cusolver|cusparse|curand|cufft)[A-Z]"),
      Harmless("^(cuda((Get|PeekAt)LastError|GetError.*|ConfigureCall|"
               "EventRecord)|__cudaPushCallConfiguration|min|max|f?printf|"
               "duration_cast)$");
  const FunctionDecl *Callee = Call.getDirectCallee();
  const StringRef Name = calleeName(Call);
  for (const Expr *Argument : Call.arguments())
    if (Argument->isLValue() && !Argument->getType().isConstQualified())
      Changed.insert(baseOf(*Argument));
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call))
    return Launches.push_back(Launch);
  // A function that is given a status checks it, and prints and exits if need
  // be.
  const bool Checks = llvm::any_of(Call.arguments(), [](const Expr *E) {
    const auto *Status = E->getType()->getAsEnumDecl();
    const auto *Inner = dyn_cast<CallExpr>(E->IgnoreParenCasts());
    return (Status && Status->getName() == "cudaError") ||
           (Inner && Runtime.match(calleeName(*Inner)));
  });
  if (Checks || Harmless.match(Name) || Name.contains_insensitive("error") ||
      (Irregular.contains(&Call) && Callee && isInLibrary(*Callee) &&
       !Runtime.match(Name)))
    return;
  if (Runtime.match(Name) && (isInLibrary(*Callee) || !Callee->hasBody()))
    Calls.push_back(&Call);
  else if (Callee && Callee->hasBody() && !isInLibrary(*Callee))
    Helpers.push_back(&Call);
  else if (!Callee || !isStandard(*Callee) ||
           (!isa<CXXMethodDecl>(Callee) && !Callee->isOverloadedOperator()) ||
           Callee->getOverloadedOperator() == OO_Call)
    DoesMore = true;
}

void HostLoop::readHeader() {
  const auto *For = dyn_cast<ForStmt>(&Node);
  const auto *Step =
      For ? dyn_cast_or_null<UnaryOperator>(For->getInc()) : nullptr;
  const auto *Test =
      For ? dyn_cast_or_null<BinaryOperator>(For->getCond()) : nullptr;
  if (!Step || !Step->isIncrementOp() || !Test ||
      baseOf(*Test->getLHS()) != baseOf(*Step))
    return;
  Counter = dyn_cast_or_null<VarDecl>(baseOf(*Step));
  const auto *Set = dyn_cast_or_null<BinaryOperator>(For->getInit());
  const Expr *Start = Set                         ? Set->getRHS()
                      : Counter && For->getInit() ? Counter->getInit()
                                                  : nullptr;
  HostValues Values;
  const HostScope In{&Function};
  const auto From = Start ? Values.number(*Start, {}, In).Number : std::nullopt;
  const auto To = Values.number(*Test->getRHS(), {}, In).Number;
  if (From && To && std::abs(*From / 2) < INT32_MAX &&
      std::abs(*To / 2) < INT32_MAX)
    Trips = *To - *From + (Test->getOpcode() == BO_LE);
}

bool HostLoop::mentions(const Expr &E,
                        llvm::function_ref<bool(const ValueDecl &)> Holds,
                        unsigned Depth) const {
  constexpr unsigned MaxDepth = 6;
  bool Found = Depth > MaxDepth;
  forEachNode(E, [&](const Stmt &S) {
    const auto *Named = !Found && isa<DeclRefExpr, MemberExpr>(S)
                            ? dyn_cast_or_null<ValueDecl>(
                                  cast<Expr>(S).getReferencedDeclOfCallee())
                            : nullptr;
    const auto *Local = dyn_cast_or_null<VarDecl>(Named);
    const bool Inside =
        Local && Local->getInit() &&
        Function.getASTContext().getSourceManager().isPointWithin(
            Local->getLocation(), Node.getBeginLoc(), Node.getEndLoc());
    Found |= Named && (Holds(*Named) || (Inside && mentions(*Local->getInit(),
                                                            Holds, Depth + 1)));
  });
  return Found;
}

bool HostLoop::varies(const Expr &E) const {
  // A call may return anything, but for a container's size.
  return mentions(E, [&](const ValueDecl &Named) {
    const auto *Called = dyn_cast<FunctionDecl>(&Named);
    const auto *Method = dyn_cast<CXXMethodDecl>(&Named);
    return Changed.contains(&Named) ||
           (Called && !(Method && Method->isConst()) &&
            !Called->isConstexpr() && !isa<CXXConstructorDecl>(Called));
  });
}

bool HostLoop::followsCounter(const Expr &E) const {
  return Counter &&
         mentions(E, [&](const ValueDecl &Named) { return &Named == Counter; });
}

} // namespace warplint
