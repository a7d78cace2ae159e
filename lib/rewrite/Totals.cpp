#include "rewrite/Totals.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace warplint {

namespace {

struct TotalFinder {
  std::vector<Total> run();
  void addSearch(const IfStmt &Test);
  void addTotals(const Object &Changed);
  bool isTemporary(const VarDecl &Variable) const;
  bool startsAtZero(const Object &Changed) const;
  bool isInLoop(SourceLocation At) const;

  const Loop &L;
  const LoopHeader &Header;
  const KernelModel &Model;
  UseClassifier &Uses;
  Proof &Holds;
  std::vector<Total> Totals = {};
};

} // namespace

bool TotalFinder::isInLoop(SourceLocation At) const {
  return isWithin(At, *Header.For, Uses.Code.Context);
}

/// Whether each trip first assigns to it, and nothing needs its last value.
bool TotalFinder::isTemporary(const VarDecl &Variable) const {
  if (isOnlyCounter(Variable, *Model.Kernel, Uses))
    return true;
  const auto *Body = dyn_cast<CompoundStmt>(Header.For->getBody());
  if (!Body || usesOf(Variable, *Body).size() !=
                   usesOf(Variable, *Model.Kernel->getBody()).size())
    return false;
  for (const Stmt *Line : Body->body())
    if (const size_t Count = usesOf(Variable, *Line).size()) {
      const auto *Assign = dyn_cast<BinaryOperator>(Line);
      return Count == 1 && Assign && Assign->getOpcode() == BO_Assign &&
             variableIn(*Assign->getLHS()) == &Variable;
    }
  return false;
}

std::vector<Total> TotalFinder::run() {
  forEachNode(*Header.For->getBody(), [&](const Stmt &S) {
    if (const auto *Test = dyn_cast<IfStmt>(&S))
      addSearch(*Test);
  });
  auto IsKnown = [&](const VarDecl *Variable) {
    return Variable == Header.Counter ||
           llvm::any_of(Totals, [&](const Total &T) {
             return T.Variable == Variable || T.Position == Variable;
           });
  };
  llvm::SetVector<const Object *> Changed;
  for (const Assignment &A : within(Model.Assignments, L))
    if (A.Target->Variable && !IsKnown(A.Target->Variable) &&
        A.Target->Declared < L.At.Order)
      Changed.insert(A.Target);
  for (const Object *O : Changed)
    if (!isTemporary(*O->Variable) && !Holds.refusal())
      addTotals(*O);
  return std::move(Totals);
}

/// `if (x > best) { best = x; at = i; }`, where the loop has no other use for
/// `best` or `at`.
void TotalFinder::addSearch(const IfStmt &Test) {
  const ASTContext &Context = Uses.Code.Context;
  const auto *Compare =
      dyn_cast<BinaryOperator>(Test.getCond()->IgnoreParens());
  if (!Compare || Test.getElse() || Test.getInit() ||
      !llvm::is_contained({BO_LT, BO_GT}, Compare->getOpcode()) ||
      !isPlain(*Compare))
    return;
  auto IsOwn = [&](const VarDecl *Variable, size_t Times) {
    return Variable && Variable->hasLocalStorage() &&
           !isInLoop(Variable->getLocation()) &&
           isWordOrMore(Variable->getType(), Context) &&
           usesOf(*Variable, *Header.For).size() == Times &&
           !Uses.usesOf(*Variable, *Model.Kernel).firstBut(isDirect);
  };
  Total Found;
  const auto *Block = dyn_cast<CompoundStmt>(Test.getThen());
  const SmallVector<const Stmt *, 2> Lines =
      Block ? SmallVector<const Stmt *, 2>(Block->body())
            : SmallVector<const Stmt *, 2>{Test.getThen()};
  for (const Stmt *Line : Lines) {
    const auto *Assign = dyn_cast<BinaryOperator>(Line);
    if (!Assign || Assign->getOpcode() != BO_Assign)
      return;
    const VarDecl *To = variableIn(*Assign->getLHS());
    const bool IsLeft = To && To == variableIn(*Compare->getLHS());
    const Expr *Term = IsLeft ? Compare->getRHS() : Compare->getLHS();
    if (!Found.Position && IsOwn(To, 1) &&
        variableIn(*Assign->getRHS()) == Header.Counter &&
        Context.hasSameType(To->getType(), Header.Counter->getType())) {
      Found.Position = To;
    } else if (!Found.Variable && IsOwn(To, 2) &&
               (IsLeft || To == variableIn(*Compare->getRHS())) &&
               Context.hasSameUnqualifiedType(To->getType(), Term->getType()) &&
               shapeOf(*Term->IgnoreParens(), Context) ==
                   shapeOf(*Assign->getRHS()->IgnoreParens(), Context)) {
      Found.Variable = To;
      Found.Function = (Compare->getOpcode() == BO_GT) != IsLeft ? ">" : "<";
    } else {
      return;
    }
  }
  if (Found.Variable)
    Totals.push_back(Found);
}

static bool names(const Expr &E, const Total &T) {
  const Expr *Plain = E.IgnoreParenImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(Plain);
  return T.Field ? Member && Member->getMemberDecl() == T.Field &&
                       variableIn(*Member->getBase()) == T.Variable
                 : variableIn(*Plain) == T.Variable;
}

/// How \p Line takes a term into \p T, as its Function.
static std::optional<std::string> combinerIn(const Stmt &Line, const Total &T) {
  const auto *Assign = dyn_cast<BinaryOperator>(&Line);
  if (!Assign || !names(*Assign->getLHS(), T))
    return std::nullopt;
  const Expr *Right = Assign->getRHS()->IgnoreParenImpCasts();
  const size_t Reads = usesOf(*T.Variable, *Right).size();
  const auto *Sum = dyn_cast<BinaryOperator>(Right);
  const bool Adds =
      Assign->getOpcode() == BO_Assign
          ? Reads == 1 && Sum && Sum->isAdditiveOp() && names(*Sum->getLHS(), T)
          : !Reads && llvm::is_contained({BO_AddAssign, BO_SubAssign},
                                         Assign->getOpcode());
  // An integer would be cut off after each term.
  if (Adds)
    return Assign->getType()->isFloatingType() ||
                   Right->getType()->isIntegerType()
               ? std::optional("")
               : std::nullopt;
  const auto *Call = dyn_cast<CallExpr>(Assign->getRHS()->IgnoreParens());
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (Assign->getOpcode() != BO_Assign || Reads != 1 || !Callee ||
      !isInLibrary(*Callee) || !Callee->getIdentifier() ||
      isStandard(*Callee) || Call->getNumArgs() != 2 ||
      !llvm::is_contained({"max", "min", "fmaxf", "fminf", "fmax", "fmin"},
                          Callee->getName()) ||
      (!names(*Call->getArg(0), T) && !names(*Call->getArg(1), T)))
    return std::nullopt;
  return Callee->getName().str();
}

bool TotalFinder::startsAtZero(const Object &Changed) const {
  const VarDecl &Variable = *Changed.Variable;
  const ASTContext &Context = Uses.Code.Context;
  const Expr *Init = isa<ParmVarDecl>(Variable) ? nullptr : Variable.getInit();
  bool IsNonzero = true;
  return Init && Variable.getType()->isArithmeticType() &&
         !(L.At.InLoop && Changed.Declared < L.At.InLoop->At.Order) &&
         llvm::none_of(
             usesOf(Variable, *Model.Kernel->getBody()),
             [&](const DeclRefExpr *Name) {
               return Context.getSourceManager().isBeforeInTranslationUnit(
                   Name->getLocation(), Header.For->getBeginLoc());
             }) &&
         !Uses.Code.meaningVaries(Init->getSourceRange()) &&
         Init->EvaluateAsBooleanCondition(IsNonzero, Context) && !IsNonzero;
}

void TotalFinder::addTotals(const Object &Changed) {
  const VarDecl &Variable = *Changed.Variable;
  const ParentMap &Parents = Uses.Code.parents(*Model.Kernel);
  const std::string Changes = "the loop changes '" + Variable.getNameAsString();
  const auto Names = usesOf(Variable, *Header.For);
  const bool IsNamed =
      llvm::all_of(within(Model.Assignments, L), [&](const Assignment &A) {
        return A.Target != &Changed ||
               (A.At.In == L.At.In && !usesOf(Variable, *A.At.Node).empty());
      });
  Holds.require(Changed.Scope == L.At.In && IsNamed &&
                    !Variable.getType()->isUnionType(),
                Variable.getLocation(), Changes + "' by another name");
  for (const DeclRefExpr *Name : Names) {
    const auto *Member = dyn_cast<MemberExpr>(Parents.getParent(Name));
    Total Own{&Variable, Member ? Member->getMemberDecl() : nullptr};
    const Expr &Place = Member ? *cast<Expr>(Member) : *Name;
    const Stmt *Line = outermostExpr(Name, Parents);
    Holds.require(isWordOrMore(Place.getType(), Uses.Code.Context) &&
                      !Place.refersToBitField(),
                  Variable.getLocation(),
                  Changes + "', which is no plain number");
    const std::optional<std::string> Way =
        isStatement(*Line, Parents) ? combinerIn(*Line, Own) : std::nullopt;
    const auto Known = llvm::find_if(Totals, [&](const Total &T) {
      return T.Variable == &Variable && T.Field == Own.Field;
    });
    if (!Holds.require(Way && (Known == Totals.end() || Known->Function == Way),
                       Variable.getLocation(),
                       Changes +
                           "' in another way than by a sum, a min or a max"))
      return;
    Own.Function = Way.value_or("");
    Own.HasStart = Own.Function.empty() && !startsAtZero(Changed);
    if (Known == Totals.end())
      Totals.push_back(std::move(Own));
  }
}

std::string Total::name() const {
  return Variable->getNameAsString() +
         (Field ? "." + Field->getNameAsString() : "");
}

std::vector<Total> totalsOf(const Loop &L, const LoopHeader &Header,
                            const KernelModel &Model, UseClassifier &Uses,
                            Proof &Holds) {
  return TotalFinder{L, Header, Model, Uses, Holds}.run();
}

} // namespace warplint
