#include "checks/divergent-constant-load/ConstantLoads.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"

namespace warplint {
namespace {

/// Where the harness's sweeps start to show a cost.
constexpr int64_t CostlyAddresses = 16;

class DivergentConstantLoadCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  bool needsNoCaller() const override { return true; }

  void checkKernel(const KernelModel &Model) override {
    for (const DivergentLoad &Load : findDivergentLoads(Model)) {
      Warning W = aboutBuffer(*Load.MemOp);
      // Lanes may agree on one of a few entries, such as a material's.
      if (Load.ByData && Load.Addresses < WarpSize)
        continue;
      W.Basis.Minor = Load.Addresses < CostlyAddresses;
      W.Basis.BelowOption = Load.Addresses < MinAddresses;
      W.Size["addresses"] = Load.Addresses;
      W.Message =
          formatv("the lanes of a warp read {0}{1} different elements of "
                  "__constant__ '{2}', which are served one after another",
                  Load.ByData ? "up to " : "", Load.Addresses, W.Subject);
      if (Load.ByData)
        W.guess("each lane's index comes from data of its own, "
                "which is assumed to differ");
      noteAssumedBlock(W, Load.Config);
      W.advise(declaredAt(*Load.MemOp->Target->Variable),
               "make it __device__, or let each block copy it to a __shared__ "
               "array",
               Remedy{Remedy::Kind::Global, {Load.MemOp}});
      report(std::move(W));
    }
  }

  const int64_t MinAddresses = option("MinAddresses");
};

} // namespace

WARPLINT_DEFINE_CHECK(DivergentConstantLoadCheck)

} // namespace warplint
