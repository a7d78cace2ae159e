#include "checks/block-uniform-load/Hoist.h"
#include "ast/SourceQueries.h"
#include "checks/common/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/ParentMap.h"
#include "clang/Analysis/Analyses/ExprMutationAnalyzer.h"

using namespace clang;

namespace warplint {

/// Whether \p Place can be written before \p Loop and mean the same.
static bool isMovable(const Stmt &Place, const Stmt &Loop,
                      ASTContext &Context) {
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

MaybeFix hoistLoads(ArrayRef<const Access *> Loads, const Loop &L) {
  const FunctionDecl &Function = *L.At.In->Function;
  ASTContext &Context = Function.getASTContext();
  if (!standsInBlock(*L.At.Node, Function))
    return std::nullopt;

  Editor Edits(Context);
  const ParentMap Parents(Function.getBody());
  const StringRef File = Context.getSourceManager().getBufferData(
      Context.getSourceManager()
          .getDecomposedExpansionLoc(L.At.Node->getBeginLoc())
          .first);
  llvm::StringMap<std::string> Names;
  std::string Declarations;
  unsigned Number = 1;
  for (const Access *Load : Loads) {
    const StringRef Text = Edits.text(Load->At.Node->getSourceRange());
    if (Load->At.In != L.At.In ||
        !isa_and_nonnull<ImplicitCastExpr>(
            Parents.getParentIgnoreParens(Load->At.Node)) ||
        !isMovable(*Load->At.Node, *L.At.Node, Context))
      return std::nullopt;
    std::string &Name = Names[Text];
    if (Name.empty()) {
      const auto *Member = dyn_cast<MemberExpr>(Load->At.Node);
      std::string Stem = Member ? Member->getMemberDecl()->getNameAsString()
                                : Load->Target->Name;
      std::replace_if(Stem.begin(), Stem.end(), std::not_fn(llvm::isAlnum),
                      '_');
      // The line keeps the names of two loops' fixes apart.
      Stem += "_" +
              std::to_string(Context.getSourceManager().getExpansionLineNumber(
                  Load->At.Node->getBeginLoc()));
      for (Name = Stem;
           File.contains(Name) || StringRef(Declarations).contains(Name + " ");)
        Name = Stem + "_" + std::to_string(++Number);
      Declarations += (Declarations.empty() ? "const auto " : " const auto ") +
                      Name + " = " + Text.str() + ";";
    }
    Edits.replace(Load->At.Node->getSourceRange(), Name);
  }
  Edits.addLineBefore(*L.At.Node, Declarations);
  return Edits.finish("load it once, before the loop",
                      "the loop does not change it, and that it can be read "
                      "even where the loop would not");
}

} // namespace warplint
