#include "checks/underfilled-launch/FullBlocks.h"
#include "rewrite/LaunchSites.h"
#include "rewrite/WorkItems.h"
#include "clang/AST/Decl.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

SharedRepair fillBlocks(const Launch &Thin, const KernelModel &Model,
                        UseClassifier &Uses) {
  WrittenCode &Code = Uses.Code;
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  WorkItems Items(Model, Uses, Edits);
  Holds.require(!Model.MaxThreads, Model.Kernel->getLocation(),
                "its launch bounds are for the blocks that it has");
  std::vector<LaunchSite> Sites;
  if (Items.isByBlock() && !Holds.refusal()) {
    Items.numberByThread();
    Sites = allLaunchSites(Model, Code, Holds);
  } else if (const std::optional<LaunchSite> Site =
                 siteOf(Thin, Model, Holds)) {
    Sites.push_back(*Site);
  }
  for (const LaunchSite &Site : Sites) {
    Site.requireFlat(Code, Holds);
    const bool IsOne = Site.fixedSide(LaunchSite::Block, 0, Code) == 1;
    Holds.require(IsOne || !Items.isByBlock(), Site.Call.getBeginLoc(),
                  "the threads of this block all take one item");
    const std::string Threads =
        Site.sides(LaunchSite::Grid, Edits)[0] +
        (IsOne ? "" : " * " + Site.sides(LaunchSite::Block, Edits)[0]);
    Site.setSides(LaunchSite::Grid,
                  {llvm::formatv("({0} + {1}) / {2}", Threads, UsualBlock - 1,
                                 UsualBlock)},
                  Edits);
    Site.setSides(LaunchSite::Block, {llvm::itostr(UsualBlock)}, Edits);
  }
  return Edits.finishKernel("launch fuller blocks");
}

} // namespace warplint
