#include "checks/block-uniform-load/Hoist.h"
#include "checks/block-uniform-load/UniformLoads.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"
#include "rewrite/Restrict.h"

namespace warplint {
namespace {

using Form = UniformLoad::Form;

struct Thresholds {
  int64_t SweepTrips, ReloadTrips, OperationsPerLoad;
};
/// Where the harness's sweeps start to show a cost.
constexpr Thresholds Typical = {32, 4, 8};

class BlockUniformLoadCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    const std::vector<UniformLoad> Loads = findUniformLoads(Model);
    std::map<const Loop *, SharedRepair> Hoists;
    for (const UniformLoad &Load : Loads) {
      Warning W = aboutBuffer(*Load.MemOp);
      W.InLoop = Load.InLoop;
      W.Basis.Minor =
          Load.Is == Form::Single || Load.Streams || !meets(Load, Typical);
      W.Basis.BelowOption = !meets(Load, Chosen);
      W.Message = formatv(
          Load.Is == Form::Sweep
              ? "every thread of a block sweeps the same elements of {0}"
          : Load.Is == Form::Reload
              ? "every thread of a block reloads the same element of {0} on "
                "each iteration"
              : "every thread of a block loads the same element of {0}",
          bufferName(W));
      if (Load.InLoop)
        W.Message += formatv(", in a loop with {0} and {1}",
                             counted(Load.Loads, "such load"),
                             counted(Load.Operations, "operation"));
      advise(W, Load);
      if (Load.Is == Form::Reload) {
        const auto [It, New] = Hoists.try_emplace(Load.InLoop);
        if (New && mayFix())
          It->second = restrictOr(hoistLoads(reloadsBeside(Load, Loads),
                                             *Load.InLoop, Model, uses()),
                                  *Load.InLoop, Model, uses());
        W.Repair = It->second;
      }
      report(std::move(W));
    }
  }

  /// One fix hoists every reload of the loop, as a part of them gains little.
  static std::vector<const Access *>
  reloadsBeside(const UniformLoad &Load, llvm::ArrayRef<UniformLoad> All) {
    std::vector<const Access *> Result;
    for (const UniformLoad &Other : All)
      if (Other.Is == Form::Reload && Other.InLoop == Load.InLoop)
        Result.push_back(Other.MemOp);
    return Result;
  }

  static bool meets(const UniformLoad &Load, const Thresholds &Given) {
    const int64_t MinTrips =
        Load.Is == Form::Sweep ? Given.SweepTrips : Given.ReloadTrips;
    return Load.Trips.value_or(MinTrips) >= MinTrips &&
           (!Given.OperationsPerLoad ||
            Load.Operations <= Load.Loads * Given.OperationsPerLoad);
  }

  static void advise(Warning &W, const UniformLoad &Load) {
    if (Load.Is == Form::Reload)
      W.note(innermostLocation(Load.Aliasing->At),
             "this store may change it, so the compiler must load it again");
    Remedy Change{Load.Is == Form::Reload ? Remedy::Kind::Hoist
                                          : Remedy::Kind::Tile,
                  {Load.MemOp}};
    if (Load.Is == Form::Single) {
      W.Basis.Doubt = "measured as nearly free";
      W.advise(W.Location,
               "the hardware broadcasts it to the warp; leave it, as staging "
               "it in shared memory is slower",
               Change);
      return;
    }
    const clang::SourceLocation At = innermostLocation(Load.InLoop->At);
    Change.Loops = {Load.InLoop};
    W.Edit = {At, Change.Is};
    W.advise(At,
             Load.Is == Form::Sweep
                 ? "let the block load the table into a __shared__ tile, one "
                   "element a thread and outside any divergent branch, and "
                   "sweep the tile"
                 : "if the buffers do not overlap, read the value into a "
                   "variable before this "
                   "loop",
             Change);
  }

  const Thresholds Chosen = {option("MinSweepTrips"), option("MinReloadTrips"),
                             option("MaxOperationsPerLoad")};
};

} // namespace

WARPLINT_DEFINE_CHECK(BlockUniformLoadCheck)

} // namespace warplint
