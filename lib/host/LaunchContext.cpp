#include "host/LaunchContext.h"
#include "ast/SourceQueries.h"
#include "clang/Basic/Builtins.h"

using namespace clang;

namespace warplint {

/// Only so many of the statements before a launch are read, in each block.
constexpr size_t MaxEarlierStatements = 64;

LaunchContext::LaunchContext(const Launch &Made, HostValues &Values)
    : Made(Made), Values(Values),
      Call(*cast<CallExpr>(Made.Chain.front().second)),
      Scopes(scopesOf(Made.Chain)) {}

Launch::Shape LaunchContext::shape(const LaunchCall::Shape &Of) {
  Launch::Shape Result;
  for (const auto &[Axis, Size] : llvm::enumerate(Result))
    Size = Values.number(*Of.Whole, Of.pathTo(Axis), Scopes.front()).Number;
  return Result;
}

std::optional<int64_t> LaunchContext::sharedBytes() {
  const auto [Whole, Field] = Call.SharedBytes;
  if (!Whole)
    return std::nullopt;
  const SmallVector<Selector, 1> Path(Field != nullptr, {Field});
  return Values.number(*Whole, Path, Scopes.front()).Number;
}

std::map<int64_t, int64_t> LaunchContext::allocations() {
  std::map<int64_t, int64_t> Result;
  for (const auto &[I, Argument] : llvm::enumerate(Call.Arguments))
    if (Argument->getType()->isPointerType())
      if (const HostValue Bytes =
              Values.allocatedBytes(*Argument, Scopes.front());
          Bytes.Number > 0)
        Result[argumentSlot(I, 0)] = Bytes.Number.value_or(0);
  return Result;
}

std::optional<bool> LaunchContext::test(const Expr *Condition,
                                        const HostScope &In) {
  if (!Condition)
    return std::nullopt;
  const Expr &E = *Condition->IgnoreImplicit()->IgnoreParenCasts();
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (const auto *Hint = dyn_cast<CallExpr>(&E);
      Hint && Hint->getBuiltinCallee() == Builtin::BI__builtin_expect)
    return test(Hint->getArg(0), In);
  if (const auto *Not = dyn_cast<UnaryOperator>(&E);
      Not && Not->getOpcode() == UO_LNot) {
    const std::optional<bool> Holds = test(Not->getSubExpr(), In);
    return Holds ? std::optional(!*Holds) : std::nullopt;
  }
  if (Binary && Binary->isLogicalOp()) {
    const bool Decides = Binary->getOpcode() == BO_LOr;
    const std::optional<bool> A = test(Binary->getLHS(), In),
                              B = test(Binary->getRHS(), In);
    return A == Decides || B == Decides ? Decides : A ? B : std::nullopt;
  }
  if (const std::optional<int64_t> N = Values.number(E, {}, In).Number)
    return *N != 0;
  if (Binary && Binary->isRelationalOp())
    for (const Expr *Side : {Binary->getLHS(), Binary->getRHS()})
      if (const std::optional<int64_t> N = Values.number(*Side, {}, In).Number)
        Tested.push_back(*N);
  return std::nullopt;
}

/// With \p Breaks, `break` and `continue` leave too.
bool LaunchContext::alwaysLeaves(const Stmt *S, const HostScope &In,
                                 bool Breaks) {
  if (!S)
    return false;
  if (const auto *E = dyn_cast<Expr>(S))
    S = E->IgnoreImplicit()->IgnoreParenCasts();
  auto Chooses = [&](const Expr *If, const Stmt *Then, const Stmt *Else) {
    const bool First = alwaysLeaves(Then, In, Breaks),
               Second = alwaysLeaves(Else, In, Breaks);
    return First == Second ? First : test(If, In) == First;
  };
  if (const auto *If = dyn_cast<IfStmt>(S))
    return Chooses(If->getCond(), If->getThen(), If->getElse());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(S))
    return Chooses(Choice->getCond(), Choice->getTrueExpr(),
                   Choice->getFalseExpr());
  if (const auto *Do = dyn_cast<DoStmt>(S))
    return alwaysLeaves(Do->getBody(), In, false);
  if (isa<CompoundStmt>(S))
    return llvm::any_of(S->children(), [&](const Stmt *Part) {
      return alwaysLeaves(Part, In, Breaks);
    });
  const FunctionDecl *Callee = HostCall(*S).Callee;
  return isa<ReturnStmt, CXXThrowExpr, GotoStmt>(S) ||
         (Breaks && isa<BreakStmt, ContinueStmt>(S)) ||
         (Callee && Callee->isNoReturn());
}

// A case that falls into the next is not followed there.
bool LaunchContext::selects(const SwitchStmt &Switch, const Stmt &Inner,
                            const HostScope &In) {
  const std::optional<int64_t> N =
      Values.number(*Switch.getCond(), {}, In).Number;
  const SwitchCase *Taken = nullptr;
  for (const SwitchCase *Label = Switch.getSwitchCaseList(); Label && N;
       Label = Label->getNextSwitchCase())
    if (const auto *Case = dyn_cast<CaseStmt>(Label);
        Case ? integerConstant(*Case->getLHS(), In.Function->getASTContext()) ==
                   N
             : !Taken)
      Taken = Label;
  bool Entered = !N;
  for (const Stmt *S : Switch.getBody()->children()) {
    Entered &= !N || !isa<SwitchCase>(S);
    for (const auto *Label = dyn_cast<SwitchCase>(S); Label;
         Label = dyn_cast<SwitchCase>(Label->getSubStmt()))
      Entered |= Label == Taken;
    if (S == &Inner)
      break;
  }
  return Entered;
}

bool LaunchContext::leadsTo(const Stmt &Outer, const Stmt &Inner,
                            const HostScope &In) {
  auto Allows = [&](const Expr *If, const Stmt *Then, const Stmt *Else) {
    return (&Inner != Then && &Inner != Else) ||
           test(If, In) != (&Inner == Else);
  };
  if (const auto *If = dyn_cast<IfStmt>(&Outer))
    return Allows(If->getCond(), If->getThen(), If->getElse());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Outer))
    return Allows(Choice->getCond(), Choice->getTrueExpr(),
                  Choice->getFalseExpr());
  if (const auto *For = dyn_cast<ForStmt>(&Outer))
    return Allows(For->getCond(), For->getBody(), nullptr);
  if (const auto *While = dyn_cast<WhileStmt>(&Outer))
    return Allows(While->getCond(), While->getBody(), nullptr);
  const auto *Block = dyn_cast<CompoundStmt>(&Outer);
  if (!Block)
    return true;
  if (const auto *Switch = dyn_cast_or_null<SwitchStmt>(
          Values.writesIn(*In.Function).parents().getParent(Block)))
    return selects(*Switch, Inner, In);
  return llvm::none_of(
      ArrayRef(Block->body_begin(), llvm::find(Block->body(), &Inner))
          .take_back(MaxEarlierStatements),
      [&](const Stmt *Before) { return alwaysLeaves(Before, In, true); });
}

bool LaunchContext::mayHappen(const ParseLog &Log) {
  for (const auto &[Place, In] : llvm::zip(Made.Chain, Scopes)) {
    if (Log.errorIn(*Place.first))
      return false;
    const ParentMap &Parents = Values.writesIn(*Place.first).parents();
    for (const Stmt *Inner = Place.second;
         const Stmt *Outer = Parents.getParent(Inner); Inner = Outer)
      if (!leadsTo(*Outer, *Inner, In))
        return false;
  }
  return !Made.Unreachable;
}

} // namespace warplint
