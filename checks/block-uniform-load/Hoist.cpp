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

/// Whether a declaration before \p Loop means the same under any macros and
/// template arguments, and no jump can pass it.
static bool canDeclareBefore(const Stmt &Loop, const FunctionDecl &Function,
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

MaybeFix hoistLoads(ArrayRef<const Access *> Loads, const Loop &L,
                    WrittenCode &Code) {
  const FunctionDecl &Function = *L.At.In->Function;
  ASTContext &Context = Code.Context;
  if (!canDeclareBefore(*L.At.Node, Function, Code))
    return std::nullopt;

  Editor Edits(Code);
  const ParentMap &Parents = Code.parents(Function);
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
  Edits.addLinesBefore(*L.At.Node, {Declarations});
  return Edits.finish("load it once, before the loop",
                      "the loop does not change it, and that it can be read "
                      "even where the loop would not");
}

} // namespace warplint
