#include "checks/global-accumulator/Register.h"
#include "ast/SourceQueries.h"
#include "rewrite/Editor.h"
#include "rewrite/LoopVariables.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

/// The place that the statement of \p Store assigns to.
static const Expr *placeOf(const Access &Store) {
  const auto *Node = dyn_cast<Expr>(Store.At.Node);
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(Node))
    return Binary->getLHS()->IgnoreParens();
  return Node;
}

SharedRepair keepInRegisters(ArrayRef<const Access *> Stores, const Loop &L,
                             const KernelModel &Model, UseClassifier &Uses) {
  const Stmt &Body = *L.At.Node;
  const ASTContext &Context = Uses.Code.Context;
  Editor Edits(Uses.Code);
  Proof &Holds = Edits.Holds;
  LoopVariables Variables(L, Model, Uses, Holds);
  Holds.require(L.Continues && Model.variation(L.Continues) < Variation::Block,
                Body.getBeginLoc(),
                "a thread that makes no trip of this loop may have no element");

  std::map<llvm::FoldingSetNodeID, std::string> Names;
  llvm::DenseMap<const Value *, std::string> ByAddress;
  std::vector<std::string> Before, After;
  for (const Access *Store : Stores) {
    const Expr *Place = placeOf(*Store);
    if (!Holds.require(Place, Store->At.Node->getBeginLoc(),
                       "this is no plain assignment"))
      break;
    std::string &Name = Names[shapeOf(*Place, Context)];
    const bool New = Name.empty();
    if (New)
      Name = Variables.add(*Place, *Store);
    ByAddress.try_emplace(Store->Address, Name);
    if (!New)
      continue;
    const StringRef Text = Edits.text(Place->getSourceRange());
    Before.push_back(llvm::formatv("auto {0} = {1};", Name, Text));
    After.push_back(llvm::formatv("{0} = {1};", Text, Name));
  }

  llvm::DenseMap<const Stmt *, StringRef> Replaced;
  forEachNode(Body, [&](const Stmt &S) {
    // A lambda would have to capture the sum.
    Holds.require(!isa<ReturnStmt, LambdaExpr>(S), S.getBeginLoc(),
                  isa<ReturnStmt>(S) ? "this would skip the store"
                                     : "the loop has a lambda");
    const auto It = isa<ArraySubscriptExpr, MemberExpr, UnaryOperator>(S)
                        ? Names.find(shapeOf(S, Context))
                        : Names.end();
    if (It == Names.end())
      return;
    Holds.require(Uses.classify(cast<Expr>(S), *L.At.In->Function)
                          .value_or(Use::Address) <= Use::Write,
                  S.getBeginLoc(), "the address of this element is passed on");
    Replaced[&S] = It->second;
    Edits.replace(S.getSourceRange(), It->second);
  });
  for (const Access &Other : within(Model.Accesses, L))
    Holds.require(!ByAddress.contains(Other.Address) ||
                      Replaced.lookup(placeOf(Other)) ==
                          ByAddress[Other.Address],
                  Other.At.Node->getBeginLoc(),
                  "the element is spelled in another way here");
  if (!Holds.refusal())
    Edits.surround(Body, Before, After, Uses.Code.parents(*L.At.In->Function));
  Holds.assume("the loop reaches that element in no other way");
  Holds.assume("it can be read and written even where the loop makes no trip");
  return Edits.finish("accumulate in a local variable");
}

} // namespace warplint
