#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"

namespace warplint {
namespace {

/// An unrolled loop may pick it from an array among them.
bool isFromArguments(const Value *Divisor, const KernelModel &Model) {
  bool Plain = true;
  walk(Divisor, [&](const Value *V) {
    if (Model.variation(V) == Variation::Constant)
      return false;
    return Plain &= !V->is(Op::Load) && !V->is(Op::Opaque) && !V->InLoop;
  });
  return Plain;
}

/// The host knows the divisor, and each thread has another dividend.
bool isAvoidable(const Work &W, const KernelModel &Model) {
  return dividesAtRunTime(W, Model) && Model.isLive(W.Result) &&
         !W.At.In->InLibrary &&
         Model.variation(W.Result->rhs()) == Variation::Grid &&
         isFromArguments(W.Result->rhs(), Model) &&
         Model.variation(W.Result->lhs()) > Variation::Grid;
}

/// Whether a loop of unknown length reads memory without any of \p Divisions.
bool hasHeavierLoop(llvm::ArrayRef<const Work *> Divisions,
                    const KernelModel &Model) {
  return llvm::any_of(Model.Accesses, [&](const Access &A) {
    const Loop *L = A.At.InLoop;
    return L && !L->MaxTrips && A.isIn(Space::Global) && Model.isLive(A) &&
           Model.variation(L->Continues) <= Variation::Grid && L->At.InLoop &&
           llvm::none_of(Divisions,
                         [&](const Work *W) { return L->contains(W->At); });
  });
}

class IndexDivisionCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    llvm::SmallVector<const Work *> Divisions;
    llvm::DenseSet<std::pair<const Value *, const Value *>> Pairs;
    for (const Work &W : Model.Works)
      if (isAvoidable(W, Model)) {
        Divisions.push_back(&W);
        Pairs.insert({W.Result->lhs(), W.Result->rhs()});
      }
    if (Divisions.empty())
      return;

    const Work &First = *Divisions.front();
    const bool Wide = llvm::any_of(Divisions, std::mem_fn(&Work::Wide));
    Warning W;
    W.Basis.Common = true;
    if (hasHeavierLoop(Divisions, Model))
      W.Basis.Doubt =
          "an inner loop of unknown length may take most of the time";
    if (const InlinedCall *Body = First.At.In->Body)
      W.Function = W.Instance = Body->Function;
    W.Location = outermostLocation(First.At);
    W.Message = formatv("each thread divides {0}integers by run-time values, "
                        "for which a GPU has no instruction",
                        Wide ? "64-bit " : "");
    W.Size["divisions"] = Pairs.size();
    Remedy Change{Remedy::Kind::Multiply};
    for (const Work *Each : Divisions)
      Change.Quotients.push_back(Each->Result);
    for (const Work *Made : divisionsOf(Model))
      if (isAvoidable(*Made, Model))
        W.Sites.push_back(innermostLocation(Made->At));
    if (W.Sites.empty())
      W.Sites = {W.Location};
    // A launcher's grid is not the user's to shape.
    W.advise(W.Location,
             std::string("divide by a multiplication and a shift whose "
                         "constants the host computes") +
                 (Wide ? ", in 32 bits if the indices fit" : "") +
                 (First.At.In->Body
                      ? ""
                      : ", or let the grid's axes give the coordinates"),
             Change);
    report(std::move(W));
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(IndexDivisionCheck)

} // namespace warplint
