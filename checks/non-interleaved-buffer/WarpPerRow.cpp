#include "checks/non-interleaved-buffer/WarpPerRow.h"
#include "ast/SourceQueries.h"
#include "model/Source.h"
#include "rewrite/CountedLoop.h"
#include "rewrite/LaunchSites.h"
#include "rewrite/ThreadIndices.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

/// All lanes run what comes before the loop, and only one what comes after.
static void requireOneWalk(const Loop &Walk, const KernelModel &Model,
                           Proof &Holds) {
  for (const Access &A : Model.Accesses) {
    if (A.isIn(Space::Local) || Walk.contains(A.At))
      continue;
    const SourceLocation At = innermostLocation(A.At);
    Holds.require(!A.isIn(Space::Shared), At,
                  "the block's threads work together");
    Holds.require(A.isLoad() || A.At.Order >= Walk.End, At,
                  "every lane would write this");
    Holds.require(!A.At.InLoop || A.isIn(Space::Constant), At,
                  "one lane would be left with this loop");
  }
}

static std::vector<std::string> joinLanes(const CountedLoop &Counted,
                                          Editor &Edits) {
  std::vector<std::string> Lines;
  if (Counted.totals().empty())
    return Lines;
  const std::string Offset = Edits.freshName("offset", Counted.node());
  Lines.push_back(
      llvm::formatv("for (int {0} = 16; {0} > 0; {0} /= 2) {{", Offset));
  auto Shuffled = [&](StringRef Name) {
    return llvm::formatv("__shfl_down_sync(0xffffffff, {0}, {1})", Name, Offset)
        .str();
  };
  auto Declare = [&](const VarDecl &Own) {
    std::string Other =
        Edits.freshName("other_" + Own.getNameAsString(), Counted.node());
    Lines.push_back("\tconst auto " + Other + " = " + Shuffled(Own.getName()) +
                    ";");
    return Other;
  };
  for (const CountedLoop::Total &T : Counted.totals()) {
    const std::string Name = T.Variable->getNameAsString();
    if (T.Function.empty()) {
      Lines.push_back(llvm::formatv("\t{0} += {1};", Name, Shuffled(Name)));
    } else if (!T.compares()) {
      Lines.push_back(llvm::formatv("\t{0} = {1}({0}, {2});", Name, T.Function,
                                    Shuffled(Name)));
    } else if (const std::string Other = Declare(*T.Variable); !T.Position) {
      llvm::append_values(
          Lines, llvm::formatv("\tif ({0} {1} {2})", Other, T.Function, Name),
          llvm::formatv("\t\t{0} = {1};", Name, Other));
    } else {
      // Of equal values, the loop kept the first.
      const std::string Place = Declare(*T.Position);
      const StringRef Own = T.Position->getName();
      llvm::append_values(
          Lines,
          llvm::formatv("\tif ({0} {1} {2} || ({0} == {2} && {3} < {4})) {{",
                        Other, T.Function, Name, Place, Own),
          llvm::formatv("\t\t{0} = {1};", Name, Other),
          llvm::formatv("\t\t{0} = {1};", Own, Place), "\t}");
    }
  }
  Lines.emplace_back("}");
  return Lines;
}

SharedRepair giveRowsWarps(const Loop &Walk, const KernelModel &Model,
                           UseClassifier &Uses) {
  constexpr llvm::StringLiteral Description = "give each row a warp";
  WrittenCode &Code = Uses.Code;
  Editor Edits(Code);
  Proof &Holds = Edits.Holds;
  const VarDecl *Row = threadNumberOf(*Model.Kernel);
  const size_t Indices = allIndexUses(Model, Code, Holds).size();
  Holds.require(Row && Indices == IndicesOfNumber, Model.Kernel->getLocation(),
                "the kernel uses more of its thread's place than one number "
                "along x");
  requireNoLaneWork(Model, Holds);
  requireOneWalk(Walk, Model, Holds);
  const std::vector<LaunchSite> Sites = allLaunchSites(Model, Code, Holds);
  if (Holds.refusal())
    return Edits.finishKernel(Description);
  CountedLoop Counted(Walk, Model, Uses, Edits);
  if (Holds.refusal())
    return Edits.finishKernel(Description);

  const ParentMap &Parents = Code.parents(*Model.Kernel);
  Holds.require(standsInBlock(Counted.node(), Parents),
                Counted.node().getBeginLoc(),
                "no statement can be put before this loop");
  for (const LaunchSite &Site : Sites) {
    Holds.require(
        Site.fixedSide(LaunchSite::Block, 0, Code).value_or(1) % WarpSize ==
                0 &&
            Site.isFlat(LaunchSite::Block, Code),
        Site.Call.getBeginLoc(), "this block is not known to be whole warps");
    std::array<std::string, 3> Sides = Site.sides(LaunchSite::Grid, Edits);
    Sides[0] += " * 32";
    Site.setSides(LaunchSite::Grid, Sides, Edits);
  }
  // The product of the old form would now overflow 32 times sooner.
  const bool IsWide = Code.Context.getTypeSize(Row->getType()) > 32;
  Edits.replace(Row->getInit()->getSourceRange(),
                Twine(IsWide ? "size_t{blockIdx.x}" : "blockIdx.x") +
                    " * (blockDim.x / 32) + threadIdx.x / 32");
  const std::string Lane = Edits.freshName("lane", Counted.node());
  Edits.addLinesBefore(Counted.node(),
                       {"const int " + Lane + " = threadIdx.x % 32;"});
  Counted.deal(Lane, "32");

  std::vector<std::string> After = joinLanes(Counted, Edits);
  if (llvm::any_of(Model.Accesses, [&](const Access &A) {
        return !A.isLoad() && !A.isIn(Space::Local) && A.At.Order >= Walk.End;
      })) {
    // The lanes of a row that skips the loop would all go on.
    const Stmt *Line = &Counted.node();
    while (!isa<CompoundStmt>(Line))
      Line = Parents.getParent(Line);
    for (const Access &A : Model.Accesses)
      Holds.require(A.isLoad() || A.isIn(Space::Local) ||
                        Code.Context.getSourceManager().isPointWithin(
                            Code.Context.getSourceManager().getExpansionLoc(
                                outermostLocation(A.At)),
                            Line->getBeginLoc(), Line->getEndLoc()),
                    innermostLocation(A.At), "every lane would write this");
    // The other lanes may still read what the first is about to write.
    if (After.empty())
      After.emplace_back("__syncwarp();");
    llvm::append_values(After, "if (" + Lane + " != 0)", "\treturn;");
  }
  if (!After.empty())
    Edits.addLinesAfter(Counted.node(), After);
  return Edits.finishKernel(Description);
}

} // namespace warplint
