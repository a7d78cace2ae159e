#include "checks/global-accumulator/Accumulators.h"
#include "checks/global-accumulator/DeferAtomics.h"
#include "checks/global-accumulator/Register.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"
#include "rewrite/Restrict.h"

namespace warplint {
namespace {

/// Where the harness's sweeps start to show a cost.
constexpr int64_t CostlyTrips = 3;

class GlobalAccumulatorCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    const std::vector<Accumulator> All = findAccumulators(Model);
    llvm::DenseMap<const Loop *, llvm::SmallVector<const Access *>> Stores;
    llvm::DenseMap<const InlinedCall *, llvm::SmallVector<const Access *>> Adds;
    for (const Accumulator &A : All)
      (A.Aliasing ? Stores[A.InLoop] : Adds[A.Store->At.In]).push_back(A.Store);
    llvm::DenseMap<const Loop *, SharedRepair> Repairs;
    for (const auto &[L, Own] : Stores)
      if (mayFix())
        Repairs[L] = restrictOr(keepInRegisters(Own, *L, Model, uses()), *L,
                                Model, uses());
    for (const Accumulator &A : All) {
      Warning W = aboutBuffer(*A.Store);
      W.InLoop = A.InLoop;
      const int64_t Trips = A.InLoop->MaxTrips.value_or(INT64_MAX);
      W.Basis.Minor = Trips < CostlyTrips;
      W.Basis.BelowOption = Trips < MinTrips;
      const clang::SourceLocation At = innermostLocation(A.InLoop->At);
      const Remedy Change{Remedy::Kind::Register, {A.Store}, {A.InLoop}};
      W.Edit = {At, Change.Is};
      W.Message =
          formatv(A.Aliasing ? "each thread stores its element of {0} to "
                               "global memory on every iteration"
                             : "each thread adds to one element of {0} again "
                               "and again, each time with an atomic",
                  bufferName(W));
      W.advise(At,
               A.Aliasing ? "if the buffers do not overlap, accumulate in a "
                            "local variable, and store that after this loop"
                          : "accumulate in a local variable, and make one "
                            "atomic after this loop",
               Change);
      if (A.Aliasing) {
        // Both come from one possible alias, and the loads cost more.
        W.YieldsTo = "cuda-block-uniform-load";
        W.note(innermostLocation(A.Aliasing->At),
               "this load may read that element, so the compiler cannot keep "
               "it in a register");
        W.Repair = Repairs[A.InLoop];
      } else {
        W.YieldsTo = "cuda-atomic-contention";
        W.Alternatives.back().Edit = [this, Own = Adds[A.Store->At.In],
                                      &Model] {
          return deferAtomics(Own, Model, uses());
        };
      }
      report(std::move(W));
    }
  }

  const int64_t MinTrips = option("MinTrips");
};

} // namespace

WARPLINT_DEFINE_CHECK(GlobalAccumulatorCheck)

} // namespace warplint
