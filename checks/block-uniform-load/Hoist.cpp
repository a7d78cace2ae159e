#include "checks/block-uniform-load/Hoist.h"
#include "checks/common/Editor.h"
#include "checks/common/LoopVariables.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ParentMap.h"

using namespace clang;

namespace warplint {

MaybeFix hoistLoads(ArrayRef<const Access *> Loads, const Loop &L,
                    WrittenCode &Code) {
  const FunctionDecl &Function = *L.At.In->Function;
  ASTContext &Context = Code.Context;
  if (!canDeclareBefore(*L.At.Node, Function, Code))
    return std::nullopt;

  Editor Edits(Code);
  const ParentMap &Parents = Code.parents(Function);
  llvm::StringMap<std::string> Names;
  std::string Declarations;
  for (const Access *Load : Loads) {
    const StringRef Text = Edits.text(Load->At.Node->getSourceRange());
    if (Load->At.In != L.At.In ||
        !isa_and_nonnull<ImplicitCastExpr>(
            Parents.getParentIgnoreParens(Load->At.Node)) ||
        !isMovable(*Load->At.Node, *L.At.Node, Context))
      return std::nullopt;
    std::string &Name = Names[Text];
    if (Name.empty()) {
      Name = freshName(*Load, Declarations, Context.getSourceManager());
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
