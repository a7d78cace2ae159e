#include "rewrite/LoopHeader.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

bool isWordOrMore(QualType T, const ASTContext &Context) {
  return T->isBuiltinType() && T->isArithmeticType() &&
         !T.isVolatileQualified() &&
         llvm::is_contained({32U, 64U}, Context.getTypeSize(T));
}

/// The variable that the start of \p For sets, and its value.
static std::pair<const VarDecl *, const Expr *> startOf(const ForStmt &For) {
  if (const auto *Assign = dyn_cast_or_null<BinaryOperator>(For.getInit());
      Assign && Assign->getOpcode() == BO_Assign)
    return {variableIn(*Assign->getLHS()), Assign->getRHS()};
  const VarDecl *Counter = loneVariableIn(For.getInit());
  if (!Counter || Counter->getInitStyle() != VarDecl::CInit)
    return {};
  return {Counter, Counter->getInit()};
}

bool isOnlyCounter(const VarDecl &Counter, const FunctionDecl &In,
                   UseClassifier &Uses) {
  const ParentMap &Parents = Uses.Code.parents(In);
  return Counter.isLocalVarDecl() && Counter.hasLocalStorage() &&
         !Uses.usesOf(Counter, In).firstBut(isDirect) &&
         llvm::all_of(usesOf(Counter, *In.getBody()), [&](const Stmt *S) {
           unsigned Loops = 0;
           for (; S; S = Parents.getParent(S))
             if (const auto *For = dyn_cast<ForStmt>(S))
               Loops += startOf(*For).first == &Counter &&
                        usesOf(Counter, *For->getInit()).size() == 1;
           return Loops == 1;
         });
}

static bool readHeader(LoopHeader &Into, const ASTContext &Context) {
  auto &[For, Counter, First, Test, Step] = Into;
  std::tie(Counter, First) = startOf(*For);
  Test = dyn_cast_or_null<BinaryOperator>(For->getCond());
  if (!Counter || !First || Counter->getType()->getContainedAutoType() ||
      !Counter->getType()->isIntegerType() ||
      !isWordOrMore(Counter->getType(), Context) || !isPlain(*First) || !Test ||
      !llvm::is_contained({BO_LT, BO_LE}, Test->getOpcode()) ||
      variableIn(*Test->getLHS()) != Counter || !For->getInc())
    return false;
  if (const auto *Next = dyn_cast<UnaryOperator>(For->getInc()))
    return Next->isIncrementOp() && variableIn(*Next->getSubExpr()) == Counter;
  const auto *Add = dyn_cast<CompoundAssignOperator>(For->getInc());
  Step = Add ? Add->getRHS() : nullptr;
  return Add && Add->getOpcode() == BO_AddAssign &&
         variableIn(*Add->getLHS()) == Counter &&
         Step->getType()->isIntegerType();
}

std::optional<LoopHeader> headerOf(const Loop &L, UseClassifier &Uses,
                                   Proof &Holds) {
  LoopHeader Header{dyn_cast<ForStmt>(L.At.Node)};
  if (!Holds.require(Header.For && readHeader(Header, Uses.Code.Context),
                     innermostLocation(L.At),
                     "this loop does not count one variable up to a bound"))
    return std::nullopt;
  const FunctionDecl &In = *L.At.In->Function;
  const ParentMap &Parents = Uses.Code.parents(In);
  Holds.require(isa<DeclStmt>(Header.For->getInit()) ||
                    isOnlyCounter(*Header.Counter, In, Uses),
                Header.For->getBeginLoc(),
                "other code uses this loop's counter");
  forEachNode(*Header.For->getBody(), [&](const Stmt &S) {
    const Stmt *Left = &S;
    while (isa<BreakStmt>(S) &&
           !isa<ForStmt, WhileStmt, DoStmt, SwitchStmt, CXXForRangeStmt>(Left))
      Left = Parents.getParent(Left);
    Holds.require(!isa<ReturnStmt>(S) && Left != Header.For, S.getBeginLoc(),
                  "this leaves the loop early");
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S);
        Name && Name->getDecl() == Header.Counter)
      Holds.require(Uses.classify(*Name, In) == Use::Read, S.getBeginLoc(),
                    "this may change the loop's counter");
  });
  return Holds.refusal() ? std::nullopt : std::optional(Header);
}

void assumeNoOverflow(const VarDecl &Counter, Proof &Holds) {
  if (Counter.getASTContext().getTypeSize(Counter.getType()) < 64)
    Holds.assume("a longer step does not overflow '" +
                 Counter.getNameAsString() + "'");
}

} // namespace warplint
