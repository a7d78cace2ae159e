#include "checks/block-uniform-load/Hoist.h"
#include "rewrite/Editor.h"
#include "rewrite/LoopVariables.h"

using namespace clang;

namespace warplint {

SharedRepair hoistLoads(ArrayRef<const Access *> Loads, const Loop &L,
                        const KernelModel &Model, UseClassifier &Uses) {
  Editor Edits(Uses.Code);
  Proof &Holds = Edits.Holds;
  LoopVariables Variables(L, Model, Uses, Holds);
  llvm::StringMap<std::string> Names;
  std::string Declarations;
  for (const Access *Load : Loads) {
    const auto *Place = dyn_cast<Expr>(Load->At.Node);
    if (!Holds.require(
            Place && Uses.classify(*Place, *Load->At.In->Function) == Use::Read,
            Load->At.Node->getBeginLoc(), "this is more than a load"))
      break;
    const StringRef Text = Edits.text(Place->getSourceRange());
    // The same text may name other variables in an inner scope.
    const std::string Fresh = Variables.add(*Place, *Load);
    const auto [It, New] = Names.try_emplace(Text, Fresh);
    if (New)
      Declarations += (Declarations.empty() ? "const auto " : " const auto ") +
                      Fresh + " = " + Text.str() + ";";
    Edits.replace(Place->getSourceRange(), It->second);
  }
  if (!Holds.refusal())
    Edits.surround(*L.At.Node, {Declarations}, {},
                   Uses.Code.parents(*L.At.In->Function));
  Holds.assume("the loop does not change it");
  Holds.assume("it can be read even where the loop would not");
  return Edits.finish("load it once, before the loop");
}

} // namespace warplint
