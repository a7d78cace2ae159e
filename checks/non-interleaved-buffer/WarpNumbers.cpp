#include "checks/non-interleaved-buffer/WarpNumbers.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "rewrite/FixedValues.h"
#include "rewrite/GridStrideMacro.h"
#include "rewrite/LaunchSites.h"
#include "rewrite/LoopHeader.h"
#include "rewrite/ThreadIndices.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

static void writeOut(const GridStrideMacro &Macro, const ForStmt &For,
                     const FunctionDecl &Kernel, unsigned Lanes,
                     UseClassifier &Uses, Editor &Edits) {
  const ASTContext &Context = Uses.Code.Context;
  const VarDecl &Counter = *Macro.Counter;
  const DeclStmt *Written =
      declarationOf(Counter, *writtenForm(Kernel).getBody());
  Edits.Holds.require(Written && llvm::all_of(usesOf(Counter, *For.getBody()),
                                              [&](const DeclRefExpr *Name) {
                                                return Uses.classify(*Name,
                                                                     Kernel) ==
                                                       Use::Read;
                                              }),
                      For.getBeginLoc(), "this loop may change its counter");
  if (Edits.Holds.refusal())
    return;
  assumeNoOverflow(Counter, Edits.Holds);
  const bool IsWide = Context.getTypeSize(Counter.getType()) > 32;
  Edits.allowInArgument(*Macro.Bound);
  Edits.replace(
      Macro.Tokens,
      llvm::formatv(
          "for ({0} {1} = {3} * (blockDim.x / {4}) + threadIdx.x / {4}; "
          "{1} < {2}; {1} += gridDim.x * (blockDim.x / {4}))",
          cast<VarDecl>(Written->getSingleDecl())
              ->getType()
              .getAsString(Context.getPrintingPolicy()),
          Counter.getName(), Edits.operand(*Macro.Bound, /*InSum=*/true),
          IsWide ? "size_t{blockIdx.x}" : "blockIdx.x", Lanes));
}

/// Only the thread's number and the number of threads keep their values.
static void renumber(const KernelModel &Model, unsigned Lanes,
                     UseClassifier &Uses, Editor &Edits) {
  const FunctionDecl &Kernel = *Model.Kernel;
  const std::vector<IndexUse> All = allIndexUses(Model, Uses.Code, Edits.Holds);
  if (Edits.Holds.refusal())
    return;
  llvm::DenseSet<const Stmt *> InMacro, InNumber;
  auto Mark = [](const Expr &E, llvm::DenseSet<const Stmt *> &Into) {
    forEachNode(E, [&](const Stmt &Part) { Into.insert(&Part); });
  };
  forEachNode(*Kernel.getBody(), [&](const Stmt &S) {
    if (const auto *E = dyn_cast<BinaryOperator>(&S);
        E && (isThreadNumber(*E) || isThreadCount(*E)))
      Mark(*E, InNumber);
    if (const auto *For = dyn_cast<ForStmt>(&S))
      if (const auto Macro =
              gridStrideMacroOf(*For, Uses.Code.parents(Kernel))) {
        writeOut(*Macro, *For, Kernel, Lanes, Uses, Edits);
        Mark(*Macro->Number, InMacro);
        Mark(*Macro->Count, InMacro);
      }
  });
  for (const IndexUse &Use : All) {
    if (Use.Axis || InMacro.contains(Use.Node))
      continue;
    Edits.Holds.require(
        InNumber.contains(Use.Node), Use.Node->getBeginLoc(),
        "this is more of the thread's place than its number along x");
    if (Use.Is == Op::ThreadIdx || Use.Is == Op::BlockDim)
      Edits.replace(Use.Node->getSourceRange(),
                    llvm::formatv(Use.Is == Op::ThreadIdx
                                      ? "threadIdx.x / {0}"
                                      : "(blockDim.x / {0})",
                                  Lanes));
  }
}

unsigned numberByWarp(const KernelModel &Model, unsigned Wanted,
                      UseClassifier &Uses, Editor &Edits) {
  WrittenCode &Code = Uses.Code;
  auto HasWholeWarps = [&](const LaunchSite &Site) {
    return Site.fixedSide(LaunchSite::Block, 0, Code).value_or(1) % WarpSize ==
           0;
  };
  const auto Sites = allLaunchSites(Model, Code, Edits.Holds);
  const unsigned Lanes = llvm::all_of(Sites, HasWholeWarps) ? Wanted : WarpSize;
  renumber(Model, Lanes, Uses, Edits);
  for (const LaunchSite &Site : Sites) {
    std::array<std::string, 3> Grid = Site.sides(LaunchSite::Grid, Edits);
    if (HasWholeWarps(Site)) {
      Grid[0] += " * " + std::to_string(Lanes);
    } else {
      // Blocks of one warp make the same count, whatever the old size was.
      Edits.Holds.require(
          Site.isFlat(LaunchSite::Block, Code), Site.Call.getBeginLoc(),
          "the rows of this block are not known to be whole warps");
      const auto *Bounds = Model.Kernel->getAttr<CUDALaunchBoundsAttr>();
      Edits.Holds.require(!Bounds ||
                              (Model.MaxThreads >= WarpSize &&
                               isSettled(*Bounds->getMaxThreads(), Code)),
                          Model.Kernel->getLocation(),
                          "its launch bounds may not allow a whole warp");
      Grid[0] += " * " + Site.sides(LaunchSite::Block, Edits)[0];
      Site.setSides(LaunchSite::Block, {"32"}, Edits);
    }
    Site.setSides(LaunchSite::Grid, Grid, Edits);
  }
  return Lanes;
}

} // namespace warplint
