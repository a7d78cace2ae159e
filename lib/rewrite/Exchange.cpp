#include "rewrite/Exchange.h"
#include "model/Source.h"
#include "rewrite/LaunchSites.h"
#include "rewrite/ThreadIndices.h"

namespace warplint {

/// Of a block.
constexpr int64_t MaxDepth = 64;

SharedRepair exchangeAxes(unsigned Axis, const KernelModel &Model,
                          WrittenCode &Code) {
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const llvm::StringRef Letter = llvm::StringRef("xyz").substr(Axis, 1);
  requireNoLaneWork(Model, Holds);
  // Code with no barrier, or only a warp's, may count on a warp's lanes.
  for (const Access &A : Model.Accesses)
    Holds.require(!A.isIn(Space::Shared), innermostLocation(A.At),
                  "the threads share this array by their places");
  for (const Effect &E : Model.Effects)
    Holds.require(E.Kind != EffectKind::Barrier, innermostLocation(E.At),
                  "this barrier may be a warp's");
  for (const IndexUse &Use : allIndexUses(Model, Code, Holds))
    if ((Use.Is == Op::ThreadIdx || Use.Is == Op::BlockDim) &&
        (Use.Axis == 0 || Use.Axis == Axis))
      Edits.replace(Use.Node->getMemberLoc(), Use.Axis ? "x" : Letter);
  for (const LaunchSite &Site : allLaunchSites(Model, Code, Holds)) {
    const std::optional<int64_t> Width =
        Site.fixedSide(LaunchSite::Block, 0, Code);
    Holds.require(Axis == 1 || Width.value_or(INT64_MAX) <= MaxDepth,
                  Site.Call.getBeginLoc(), "this block may be too wide for z");
    if (Width && Width == Site.fixedSide(LaunchSite::Block, Axis, Code))
      continue;
    std::array<std::string, 3> Sides =
        Site.sides(LaunchSite::Block, Edits, /*AsFactors=*/false);
    std::swap(Sides[0], Sides[Axis]);
    Site.setSides(LaunchSite::Block, Sides, Edits);
  }
  return Edits.finishKernel("exchange the block's x and " + Letter);
}

} // namespace warplint
