#include "checks/common/LoopVariables.h"
#include "ast/SourceQueries.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"

using namespace clang;

namespace warplint {

bool isMovable(const Stmt &Place, const Stmt &Loop, ASTContext &Context) {
  bool Movable = isa<ArraySubscriptExpr, MemberExpr, UnaryOperator>(Place) &&
                 cast<Expr>(Place).getType()->isScalarType();
  forEachNode(Place, [&](const Stmt &S) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(&S))
      Movable &=
          !Context.getSourceManager().isPointWithin(
              Name->getDecl()->getLocation(), Loop.getBeginLoc(),
              Loop.getEndLoc()) &&
          !ExprMutationAnalyzer(Loop, Context).isMutated(Name->getDecl());
  });
  return Movable;
}

bool canDeclareBefore(const Stmt &Loop, const FunctionDecl &Function,
                      WrittenCode &Code) {
  const ParentMap &Parents = Code.parents(Function);
  auto Lacks = [&](StringRef Word, const Stmt &In) {
    const auto Places = Code.mentions(Word, In);
    return Places && Places->empty();
  };
  if (!standsInBlock(Loop, Parents) ||
      !Code.startsStatement(Loop.getBeginLoc()) || Code.hasDirective(Loop) ||
      !Lacks("goto", *Function.getBody()) || !Lacks("constexpr", Loop))
    return false;
  const Stmt *Block = Parents.getParent(&Loop);
  if (isa<AttributedStmt>(Block))
    Block = Parents.getParent(Block);
  return Lacks("case", *Block) && Lacks("default", *Block);
}

std::string freshName(const Access &A, StringRef Declarations,
                      const SourceManager &Sources) {
  const SourceLocation At = A.At.Node->getBeginLoc();
  const StringRef File =
      Sources.getBufferData(Sources.getDecomposedExpansionLoc(At).first);
  const auto *Member = dyn_cast<MemberExpr>(A.At.Node);
  std::string Stem =
      Member ? Member->getMemberDecl()->getNameAsString() : A.Target->Name;
  std::replace_if(Stem.begin(), Stem.end(), std::not_fn(llvm::isAlnum), '_');
  // The line keeps the names of two loops' fixes apart.
  Stem += "_" + std::to_string(Sources.getExpansionLineNumber(At));
  std::string Name = Stem;
  for (unsigned Number = 2;
       File.contains(Name) || Declarations.contains(Name + " "); ++Number)
    Name = Stem + "_" + std::to_string(Number);
  return Name;
}

} // namespace warplint
