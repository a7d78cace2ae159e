#include "checks/atomic-contention/Combiners.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace warplint {

namespace {

/// "" unless it is a library's, outside namespace std.
StringRef libraryName(const FunctionDecl *Function) {
  return Function && Function->getIdentifier() && !isStandard(*Function) &&
                 (isInLibrary(*Function) || Function->getBuiltinID())
             ? Function->getName()
             : "";
}

StringRef calleeOf(const Stmt &S) {
  const auto *Call = dyn_cast<CallExpr>(&S);
  return libraryName(Call ? Call->getDirectCallee() : nullptr);
}

/// These all pass over a NaN, as a comparison with `<` or `>` does.
std::optional<Combiner> extremeNamed(StringRef Name) {
  return llvm::StringSwitch<std::optional<Combiner>>(Name)
      .Cases({"min", "fmin", "fminf"}, Combiner::Min)
      .Cases({"max", "fmax", "fmaxf"}, Combiner::Max)
      .Default(std::nullopt);
}

class CasLoop {
public:
  CasLoop(const FunctionDecl &Helper, UseClassifier &Uses)
      : Helper(Helper), Uses(Uses), Context(Uses.Code.Context),
        Given(*Helper.getParamDecl(1)) {}

  std::optional<Combiner> read() {
    forEachNode(*Helper.getBody(), [&](const Stmt &S) { collect(S); });
    if (Swaps.size() != 1 || Uses.mayChange(Given, Helper) ||
        !isPointer(*Swaps[0]->getArg(0)))
      return std::nullopt;
    const Stmt *Loop = Swaps[0];
    while (Loop && !isa<WhileStmt, DoStmt>(Loop))
      Loop = Uses.Code.parents(Helper).getParent(Loop);
    if (!Loop || Uses.Code.codeVaries(Loop->getSourceRange()))
      return std::nullopt;

    const Expr *New = withoutBitCasts(Swaps[0]->getArg(2));
    if (const VarDecl *Holder = variableIn(*New);
        Holder && Sources[Holder].size() == 1)
      New = withoutBitCasts(Sources[Holder].front());
    const auto *While = dyn_cast<WhileStmt>(Loop);
    const bool Tests = While && variableIn(*New) == &Given;
    const Expr &Step = Tests ? *While->getCond()->IgnoreParens() : *New;
    const bool IsAll = Step.getType()->isBooleanType() == Tests &&
                       usesOf(Given, *Helper.getBody()).size() == 1U + Tests &&
                       llvm::all_of(Others, [&](const Stmt *S) {
                         return S == &Step || isHarmless(*S);
                       });
    return IsAll ? operatorOf(Step) : std::nullopt;
  }

private:
  void collect(const Stmt &S) {
    const auto *Binary = dyn_cast<BinaryOperator>(&S);
    if (const auto *Line = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *D : Line->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(D);
            Variable && Variable->getInit())
          Sources[Variable].push_back(Variable->getInit());
    } else if (Binary && Binary->getOpcode() == BO_Assign &&
               variableIn(*Binary->getLHS())) {
      Sources[variableIn(*Binary->getLHS())].push_back(Binary->getRHS());
    } else if (calleeOf(S) == "atomicCAS") {
      Swaps.push_back(cast<CallExpr>(&S));
    } else {
      Others.push_back(&S);
    }
  }

  const Expr *withoutBitCasts(const Expr *E) const {
    while (true) {
      E = E->IgnoreParens();
      const auto *Cast = dyn_cast<CastExpr>(E);
      if (calleeOf(*E).contains("_as_"))
        E = cast<CallExpr>(E)->getArg(0);
      else if (Cast &&
               llvm::is_contained(
                   {CK_LValueToRValue, CK_NoOp, CK_BitCast, CK_IntegralCast},
                   Cast->getCastKind()) &&
               Context.getTypeSize(E->getType()) ==
                   Context.getTypeSize(Cast->getSubExpr()->getType()))
        E = Cast->getSubExpr();
      else
        return E;
    }
  }

  /// Whether \p E is the first parameter, as whatever type.
  bool isPointer(const Expr &E) {
    const VarDecl *Variable = variableIn(*withoutBitCasts(&E));
    if (Variable == Helper.getParamDecl(0))
      return Sources[Variable].empty();
    return Variable && Sources[Variable].size() == 1 &&
           usesOf(*Variable, *Sources[Variable].front()).empty() &&
           variableIn(*withoutBitCasts(Sources[Variable].front())) ==
               Helper.getParamDecl(0);
  }

  /// Whether \p E has the bits that were found at the pointer.
  bool isFound(const Expr &Whole,
               llvm::SmallPtrSetImpl<const VarDecl *> &Seen) {
    const Expr *E = withoutBitCasts(&Whole);
    if (const auto *Assign = dyn_cast<BinaryOperator>(E))
      return Assign->getOpcode() == BO_Assign &&
             isFound(*Assign->getRHS(), Seen);
    if (const auto *Read = dyn_cast<UnaryOperator>(E))
      return Read->getOpcode() == UO_Deref && isPointer(*Read->getSubExpr());
    if (E == Swaps[0] || calleeOf(*E).contains("atomic_load"))
      return isPointer(*cast<CallExpr>(E)->getArg(0));
    const VarDecl *Variable = isa<DeclRefExpr>(E) ? variableIn(*E) : nullptr;
    if (!Variable || !Variable->isLocalVarDecl())
      return false;
    return !Seen.insert(Variable).second ||
           llvm::all_of(Sources.lookup(Variable), [&](const Expr *Source) {
             return isFound(*Source, Seen);
           });
  }

  bool isFound(const Expr &E) {
    llvm::SmallPtrSet<const VarDecl *, 4> Seen;
    return isFound(E, Seen);
  }

  /// Of the value with what was found, in the value's own type.
  std::optional<Combiner> operatorOf(const Expr &E) {
    const auto *Binary = dyn_cast<BinaryOperator>(&E);
    const std::optional<Combiner> Extreme = extremeNamed(calleeOf(E));
    if (!Binary && !Extreme)
      return std::nullopt;
    const Expr *A = Binary ? Binary->getLHS() : cast<CallExpr>(E).getArg(0),
               *B = Binary ? Binary->getRHS() : cast<CallExpr>(E).getArg(1);
    const bool IsFirst = variableIn(*A) == &Given;
    if (variableIn(*(IsFirst ? A : B)) != &Given ||
        !isFound(*(IsFirst ? B : A)) ||
        !Context.hasSameUnqualifiedType(A->getType(), Given.getType()) ||
        !Context.hasSameUnqualifiedType(B->getType(), Given.getType()))
      return std::nullopt;
    if (!Binary)
      return Extreme;
    if (Binary->getOpcode() == BO_Add)
      return Combiner::Sum;
    if (Binary->getOpcode() != BO_LT && Binary->getOpcode() != BO_GT)
      return std::nullopt;
    return (Binary->getOpcode() == BO_LT) == IsFirst ? Combiner::Min
                                                     : Combiner::Max;
  }

  /// Whether it at most moves what was found, or tests that for a change.
  bool isHarmless(const Stmt &S) {
    if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
      return Binary->isEqualityOp() && isFound(*Binary->getLHS()) &&
             isFound(*Binary->getRHS());
    if (const auto *If = dyn_cast<IfStmt>(&S))
      return isa<BinaryOperator>(If->getCond()->IgnoreParens()) &&
             isa<BreakStmt>(withoutBraces(If->getThen())) && !If->getElse();
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      return !isa<VarDecl>(Name->getDecl()) ||
             cast<VarDecl>(Name->getDecl())->hasLocalStorage();
    if (isa<CallExpr, UnaryOperator>(S))
      return calleeOf(S).contains("_as_") || isFound(cast<Expr>(S));
    return isa<CompoundStmt, WhileStmt, DoStmt, BreakStmt, ReturnStmt, CastExpr,
               ParenExpr, IntegerLiteral>(S);
  }

  const FunctionDecl &Helper;
  UseClassifier &Uses;
  const ASTContext &Context;
  const ParmVarDecl &Given;
  /// All that each variable is set to.
  llvm::DenseMap<const VarDecl *, SmallVector<const Expr *, 2>> Sources;
  SmallVector<const CallExpr *, 1> Swaps;
  std::vector<const Stmt *> Others;
};

} // namespace

StringRef nameOf(Combiner By) {
  return By == Combiner::Sum ? "sum" : By == Combiner::Min ? "min" : "max";
}

std::optional<Combiner> combinerOf(const FunctionDecl &Function,
                                   UseClassifier &Uses, Proof &Holds) {
  if (const StringRef Name = libraryName(&Function);
      llvm::is_contained({"atomicAdd", "atomicMin", "atomicMax"}, Name))
    return Name == "atomicAdd"   ? Combiner::Sum
           : Name == "atomicMin" ? Combiner::Min
                                 : Combiner::Max;
  const FunctionDecl *Helper = Function.getDefinition();
  const std::string Quoted = "'" + Function.getNameAsString() + "'";
  std::optional<Combiner> By;
  if (Helper && Helper->getBody() && !isInLibrary(*Helper) &&
      !isa<CXXMethodDecl>(Helper) && Helper->getNumParams() == 2 &&
      Helper->getParamDecl(0)->getType()->isPointerType() &&
      Uses.Code.Context.hasSameUnqualifiedType(
          Helper->getParamDecl(0)->getType()->getPointeeType(),
          Helper->getParamDecl(1)->getType()))
    By = CasLoop(*Helper, Uses).read();
  if (!Holds.require(By.has_value(), Function.getLocation(),
                     Quoted + " is no plain sum, minimum or maximum"))
    return std::nullopt;
  // Only the first load of a helper differs from one toolkit to the next.
  if (Uses.Code.codeVariesInPlace(Helper->getSourceRange()))
    Holds.assume(Quoted + " is an atomic " + nameOf(*By).str() +
                 " and no more, under any macros");
  return By;
}

} // namespace warplint
