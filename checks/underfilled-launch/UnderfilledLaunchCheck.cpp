#include "checks/underfilled-launch/FullBlocks.h"
#include "checks/underfilled-launch/Spread.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Guards.h"
#include "model/Source.h"
#include "prove/Independence.h"
#include "clang/AST/ASTContext.h"

namespace warplint {
namespace {

/// Whether a block's threads make each trip together.
bool isMarch(const Underfill &U, const KernelModel &Model) {
  return !U.ByGrid &&
         hasBarrier(Model, U.Loops.front()->At.Order, U.Loops.front()->End);
}

/// As the sentences of a batch do, in a grid whose size is not known.
bool blocksOwnSlices(const Workload &Counts) {
  return Counts.GridAssumed &&
         llvm::any_of(Counts.Streams, [](const Stream &R) {
           const Extent *Across = R.firstAcrossBlocks();
           return Across && Across->StrideAssumed;
         });
}

/// Whether each block takes whole items of an unknown number, in a grid that
/// has a block for each item of a usual batch.
bool mayHoldBatch(const Underfill &U, const KernelModel &Model) {
  constexpr int64_t UsualBatch = 16;
  const Loop &L = *U.Loops.front();
  const Value *Step = indexStepOf(L);
  const Workload &Counts = workloadOf(Model, U.Config);
  return Step && Step->is(Op::GridDim) &&
         U.Config.From->Grid[Step->Imm] >= UsualBatch &&
         Counts.Nests[Counts.nestOf(&L)].TripsAssumed;
}

class UnderfilledLaunchCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    const clang::SourceManager &Sources =
        Model.Kernel->getASTContext().getSourceManager();
    for (const Underfill &U : findUnderfills(Model, gpu())) {
      const clang::SourceLocation At = U.Config.From->Location;
      Warning W;
      W.Basis.Common = true;
      W.Subject = Model.Kernel->getNameAsString();
      W.Location = W.Identity =
          Sources.getFileLoc(At.isValid() ? At : Model.Kernel->getLocation());
      W.Sites = {W.Location, Sources.getFileLoc(Model.Kernel->getLocation())};
      W.Config = U.Config;
      if (At.isInvalid())
        W.note(W.Location, "the launch is not in this unit");
      if (U.Loops.empty())
        describeBlock(W, U, Model);
      else
        describeGrid(W, U, Model);
      report(std::move(W));
    }
  }

  void describeBlock(Warning &W, const Underfill &U,
                     const KernelModel &Model) const {
    if (hasBarrier(Model, 0, UINT_MAX))
      W.Basis.Doubt =
          "its threads work together, so the block's size may be the "
          "algorithm's";
    else if (2 * U.Config.threads() >= WarpSize &&
             llvm::is_contained(U.Config.From->Grid, std::nullopt))
      W.Basis.Doubt =
          "half a warp costs time only in a grid of thousands of blocks";
    else if (blocksOwnSlices(workloadOf(Model, U.Config)))
      W.Basis.Doubt = "blocks that each have a slice of run-time size may be "
                      "few, and then run faster apart";
    W.Message = formatv("'{0}' is launched with blocks of {1}, so {2} of a "
                        "warp's 32 lanes are idle",
                        W.Subject, counted(U.Config.threads(), "thread"),
                        WarpSize - U.Config.threads());
    W.advise(W.Location,
             "launch fewer blocks of 128 to 256 threads, and give each thread "
             "the work that it has now",
             Remedy{Remedy::Kind::FullBlock})
        .Edit = [this, From = U.Config.From, &Model] {
      return fillBlocks(*From, Model, uses());
    };
  }

  void describeGrid(Warning &W, const Underfill &U,
                    const KernelModel &Model) const {
    if (mayHoldBatch(U, Model))
      W.Basis.Doubt = "its loop may be over a batch that has no more items "
                      "than the grid has blocks";
    W.Message = formatv(
        "'{0}' is launched with {1}{2}, while the {3} holds {4:N} threads at "
        "once",
        W.Subject, counted(U.Blocks, "block"),
        U.Config.BlockAssumed ? ""
                              : " of " + counted(U.Config.threads(), "thread"),
        gpu().Name, gpu().Multiprocessors * gpu().ThreadsPerMultiprocessor);
    W.advise(innermostLocation(U.Loops.front()->At), adviceFor(U, Model),
             Remedy{Remedy::Kind::Spread, {}, U.Loops, isMarch(U, Model)})
        .Edit = [this, U, &Model] { return spreadLoop(U, Model, uses()); };
  }

  static std::string adviceFor(const Underfill &U, const KernelModel &Model) {
    const Loop &First = *U.Loops.front();
    if (U.ByGrid)
      return std::string(
                 stridesByGrid(First)
                     ? "this loop steps by the grid's size: launch"
                     : "let this loop step by gridDim.x * blockDim.x, launch") +
             " enough blocks to fill the GPU, and enlarge any buffer that has "
             "a slot for each block or thread";
    if (hasBarrier(Model, First.End, U.Loops.back()->At.Order))
      return "give this loop and each later sweep a kernel of its own, with a "
             "grid that fills the GPU";
    if (hasBarrier(Model, First.End, UINT_MAX) && !isMarch(U, Model) &&
        llvm::any_of(within(Model.Accesses, First), [](const Access &A) {
          return A.Kind == AccessKind::Store && A.isIn(Space::Global);
        }))
      return "give this loop a kernel of its own, with a grid that fills the "
             "GPU, as a barrier waits for its stores";
    if (isMarch(U, Model))
      return "launch blocks for every trip of this loop, along a free axis of "
             "the grid";
    return std::string("spread this loop over the threads of a larger grid") +
           (llvm::is_contained(proveIndependent(First, Model).assumptions(),
                               ReordersReduction)
                ? ", and join its result with an atomic for each block"
                : "");
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(UnderfilledLaunchCheck)

} // namespace warplint
