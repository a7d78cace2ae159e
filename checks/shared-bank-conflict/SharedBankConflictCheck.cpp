#include "checks/shared-bank-conflict/BankConflicts.h"
#include "checks/shared-bank-conflict/Pad.h"
#include "checks/shared-bank-conflict/SharedBudget.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "rewrite/OtherBuilds.h"
#include "clang/AST/Decl.h"

namespace warplint {
namespace {

std::string adviceFor(const std::optional<Layout> &Better) {
  if (!Better)
    return "lay it out so that neighbouring lanes use neighbouring words; no "
           "padding was found that suits every access";
  const std::string Then =
      Better->Ways > 1
          ? formatv("then no access to it conflicts more than {0} ways",
                    Better->Ways)
                .str()
          : "then no access to it conflicts";
  if (Better->Pad)
    return formatv("make each row {0} long instead of {1}; {2}",
                   counted(Better->Row + Better->Pad, "element"), Better->Row,
                   Then);
  return formatv("no padding fits, so swizzle it: wherever it is accessed, use "
                 "'i ^ (i / {0} % {1}{2})' in place of the flat index 'i'; {3}",
                 Better->Row, Better->Turns,
                 Better->Unit > 1 ? " * " + std::to_string(Better->Unit) : "",
                 Then);
}

class SharedBankConflictCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  bool needsNoCaller() const override { return true; }

  void checkKernel(const KernelModel &Model) override {
    Budget.add(Model);
    std::map<std::pair<const Object *, int64_t>, SharedRepair> Paddings;
    for (const clang::VarDecl *Tile : tilesWalkedFlat(Model))
      Flat.insert(declaredAt(*Tile));
    for (const BankConflict &C :
         findBankConflicts(Model, std::max<int64_t>(MinWays, 2))) {
      const Object &Tile = *C.MemOp->Target;
      Warning W = aboutBuffer(*C.MemOp);
      W.Identity = declaredAt(*Tile.Variable);
      W.Message = formatv("a warp's {0} '{1}' has {2}-way bank conflict",
                          C.MemOp->isLoad()                    ? "load from"
                          : C.MemOp->Kind == AccessKind::Store ? "store to"
                                                               : "atomic on",
                          W.Subject, withArticle(C.Cost.ways()));
      // Such as the last step of a block's reduction.
      if (!C.MemOp->At.InLoop && C.ByFewThreads)
        W.Basis.Doubt = "a few threads of a block make this access, once";
      // On an H100, padding the target of such a copy gains 1.00x.
      if (C.MemOp->BypassesL1)
        W.Basis.Doubt = "measured as nearly free";
      W.Request = {C.Request.Offsets, static_cast<unsigned>(C.Request.Width),
                   C.Cost.Actual, C.Cost.Ideal, !C.MemOp->isLoad()};
      W.Size["ways"] = C.Cost.ways();
      if (C.Request.Width > C.MemOp->Width)
        W.note(W.Location, formatv("that is after nvcc joins neighbouring "
                                   "accesses into one of {0} bytes",
                                   C.Request.Width));
      noteAssumedBlock(W, C.Config);
      W.advise(W.Identity, adviceFor(C.Better),
               Remedy{Remedy::Kind::Banks,
                      {C.MemOp},
                      {},
                      C.Better ? C.Better->Ways : 1});
      if (const int64_t Elements = C.Better ? C.Better->Pad : 0) {
        const auto [It, New] = Paddings.try_emplace({&Tile, Elements});
        // Its callers' shared memory is not known.
        if (New && !Model.IsFunction)
          It->second = padRows(Tile, Elements, uses());
        W.Repair = It->second;
        Padded[W.Identity] = {Elements, Tile.Scope && Tile.Scope->Caller
                                            ? Tile.Scope->Function
                                            : nullptr};
      }
      report(std::move(W));
    }
  }

  Proof proveForUnit(clang::SourceLocation Tile,
                     const Coverage &Covered) override {
    Padding &P = Padded[Tile];
    if (P.Fits)
      return *P.Fits;
    Proof &Fits = P.Fits.emplace();
    if (Flat.count(Tile))
      Fits.assume(StaysInRows);
    if (P.Helper) {
      Fits.require(Covered.Gaps.empty() && Covered.UnusedTemplates.empty(),
                   Tile, "a kernel that was not analysed may use it too");
      Fits.requireNo(otherCallers(*P.Helper, written()));
    }
    if (!Fits.refusal())
      Fits.requireNo(Budget.take(Tile, P.Elements, written()));
    return Fits;
  }

  struct Padding {
    int64_t Elements = 0;
    /// The tile's function, unless that is the kernel.
    const clang::FunctionDecl *Helper = nullptr;
    /// Decided once, though each kernel that calls a helper has a warning.
    std::optional<Proof> Fits = std::nullopt;
  };

  std::set<clang::SourceLocation> Flat;
  SharedBudget Budget;
  std::map<clang::SourceLocation, Padding> Padded;
  const int64_t MinWays = option("MinWays", 4);
};

} // namespace

WARPLINT_DEFINE_CHECK(SharedBankConflictCheck)

} // namespace warplint
