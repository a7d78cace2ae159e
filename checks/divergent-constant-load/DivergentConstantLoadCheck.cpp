#include "checks/divergent-constant-load/ConstantLoads.h"
#include "checks/divergent-constant-load/Device.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"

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
    for (const Access &A : Model.Accesses)
      if (A.isIn(Space::Constant) && A.Target->Variable && A.At.InLoop &&
          Model.isLive(A) && Model.variation(A.Address) <= Variation::Warp)
        UniformReads.try_emplace(A.Target->Variable->getLocation(),
                                 innermostLocation(A.At));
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
      const clang::VarDecl &Table = *Load.MemOp->Target->Variable;
      SharedRepair &Made = Repairs[&Table];
      W.Repair = Made = Made ? Made : makeDevice(Table, written());
      Tables[W.Identity] = Table.getLocation();
      report(std::move(W));
    }
  }

  Proof proveForUnit(clang::SourceLocation Identity,
                     const Coverage &) override {
    Proof Holds;
    const auto Read = UniformReads.find(Tables.lookup(Identity));
    if (Read != UniformReads.end())
      Holds.require(
          false, Read->second,
          "this loop reads it alike in all lanes, and would be slower");
    return Holds;
  }

  llvm::DenseMap<const clang::VarDecl *, SharedRepair> Repairs;
  /// By a warning's identity, its table's place; and by that, such a read.
  llvm::DenseMap<clang::SourceLocation, clang::SourceLocation> Tables,
      UniformReads;
  const int64_t MinAddresses = option("MinAddresses");
};

} // namespace

WARPLINT_DEFINE_CHECK(DivergentConstantLoadCheck)

} // namespace warplint
