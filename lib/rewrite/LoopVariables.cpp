#include "rewrite/LoopVariables.h"
#include "ast/SourceQueries.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace warplint {

LoopVariables::LoopVariables(const Loop &L, const KernelModel &Model,
                             UseClassifier &Uses, Proof &Holds)
    : L(L), Uses(Uses), Holds(Holds) {
  WrittenCode &Code = Uses.Code;
  const Stmt &Node = *L.At.Node;
  const SourceLocation At = Node.getBeginLoc();
  const FunctionDecl &Function = *L.At.In->Function;
  const ParentMap &Parents = Code.parents(Function);
  if (!Holds.require(
          (standsInBlock(Node, Parents) || headOf(Node, Parents).isValid()) &&
              llvm::all_of(Code.directivesBefore(At),
                           [](const auto &D) {
                             return D.Name != "pragma" || D.Topic == "unroll";
                           }),
          At, "no statement can be put before this loop"))
    return;
  auto Lacks = [&](StringRef Word, const Stmt &In) {
    const auto Places = Code.mentions(Word, In);
    Holds.require(Places && Places->empty(),
                  Places && !Places->empty() ? Places->front() : At,
                  "a jump may pass a declaration before the loop");
  };
  const Stmt *Block = Parents.getParent(&Node);
  if (isa<AttributedStmt>(Block))
    Block = Parents.getParent(Block);
  Lacks("goto", *Function.getBody());
  Lacks("case", *Block);
  Lacks("default", *Block);

  Holds.requireNo(otherWork(L, Model, Code));
  for (const Effect &E : within(Model.Effects, L))
    Holds.require(E.Kind != EffectKind::Barrier, At,
                  "threads may exchange values across a barrier in this loop");
}

bool LoopVariables::isInLoop(SourceLocation At) const {
  return isWithin(At, *L.At.Node, Uses.Code.Context);
}

void LoopVariables::requireUnchanged(const VarDecl &Variable) {
  const QualType T = Variable.getType();
  if (!Unchanged.insert(&Variable).second ||
      !Holds.require(!isInLoop(Variable.getLocation()), Variable.getLocation(),
                     "'" + Variable.getName() + "' is declared in the loop") ||
      T.isConstQualified() || T->isArrayType())
    return;
  Holds.requireNo(
      Uses.usesOf(Variable, *L.At.In->Function).firstBut([&](const Use &U) {
        return U.Is == Use::Write
                   ? !isInLoop(U.Name->getLocation()) &&
                         !U.Name->refersToEnclosingVariableOrCapture()
                   : U.Is != Use::Address;
      }));
}

void LoopVariables::requireInvariant(const Expr &E) {
  const SourceLocation At = E.getBeginLoc();
  Holds.require(isPlain(E), At, "this may change from trip to trip");
  forEachNode(E, [&](const Stmt &S) {
    const auto *Name = dyn_cast<DeclRefExpr>(&S);
    if (const auto *Variable =
            Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
        Variable && !Holds.refusal())
      requireUnchanged(*Variable);
    if (const auto *This = dyn_cast<CXXThisExpr>(&S))
      Holds.require(This->getType()->getPointeeType().isConstQualified(), At,
                    "the loop may change the members that this access uses");
  });
}

std::vector<std::pair<const Expr *, std::string>>
LoopVariables::valuesIn(const Expr &E, Editor &Edits) {
  const FunctionDecl &In = *L.At.In->Function;
  std::vector<std::pair<const Expr *, std::string>> Values;
  forEachNode(E, [&](const Stmt &S) {
    const VarDecl *Variable = isa<DeclRefExpr>(S) ? variableIn(S) : nullptr;
    const Expr *Init = Variable ? Variable->getInit() : nullptr;
    // No conversion may be lost with the variable.
    if (!Init || Holds.refusal() || !isInLoop(Variable->getLocation()) ||
        !Variable->getType()->isScalarType() ||
        Variable->getInitStyle() != VarDecl::CInit ||
        !Uses.Code.Context.hasSameUnqualifiedType(
            Variable->getType(), Init->IgnoreImpCasts()->getType()) ||
        !usesOf(*Variable, *Init).empty() || Uses.mayChange(*Variable, In))
      return;
    Unchanged.insert(Variable);
    const Stmt *User = Uses.Code.parents(In).getParentIgnoreParenImpCasts(
        const_cast<Stmt *>(&S));
    const auto *Sum = dyn_cast_or_null<BinaryOperator>(User);
    const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(User);
    const bool StandsFirst =
        Sum ? Sum->isAdditiveOp() && Sum->getLHS()->IgnoreImpCasts() == &S
            : Element && Element->getRHS()->IgnoreImpCasts() == &S;
    const std::string Text =
        Edits.operand(*Init, StandsFirst, valuesIn(*Init, Edits));
    // As a factor these need no parentheses, but before `[` or `->` they do.
    const bool IsPrefixed = !StandsFirst && isa<UnaryOperator, CStyleCastExpr>(
                                                Init->IgnoreImpCasts());
    Values.emplace_back(cast<Expr>(&S), IsPrefixed ? "(" + Text + ")" : Text);
  });
  requireInvariant(E);
  return Values;
}

std::string LoopVariables::textOutside(const Expr &E, Editor &Edits) {
  return Edits.copy(E.getSourceRange(), valuesIn(E, Edits));
}

std::string LoopVariables::add(const Expr &Place, const Access &A) {
  const SourceLocation At = Place.getBeginLoc();
  Holds.require(A.At.In == L.At.In, At, "this access is in a callee");
  Holds.require(isa<ArraySubscriptExpr, MemberExpr, UnaryOperator>(Place) &&
                    Place.getType()->isScalarType() &&
                    !Place.refersToBitField() && isPlain(Place),
                At, "this access is not a plain element");
  requireInvariant(Place);

  const SourceManager &Sources = Uses.Code.Context.getSourceManager();
  const FileID File = Sources.getDecomposedExpansionLoc(At).first;
  const auto *Member = dyn_cast<MemberExpr>(&Place);
  std::string Stem =
      Member ? Member->getMemberDecl()->getNameAsString() : A.Target->Name;
  std::replace_if(Stem.begin(), Stem.end(), std::not_fn(llvm::isAlnum), '_');
  // The line keeps the names of two loops' fixes apart.
  Stem += "_" + std::to_string(Sources.getExpansionLineNumber(At));
  std::string Name = Stem;
  for (unsigned Number = 2;
       !Uses.Code.placesOf(Name, File).empty() || !Names.insert(Name).second;
       ++Number)
    Name = Stem + "_" + std::to_string(Number);
  return Name;
}

} // namespace warplint
