#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"

namespace warplint {
namespace {

bool isFromArguments(const Value *Divisor) {
  bool Plain = true;
  walk(Divisor, [&](const Value *V) {
    return Plain &= !V->is(Op::Load) && !V->is(Op::Opaque) && !V->InLoop;
  });
  return Plain;
}

/// The host knows the divisor, and each thread has another dividend.
bool isAvoidable(const Work &W, const KernelModel &Model) {
  return dividesAtRunTime(W, Model) && Model.isLive(W.Result) &&
         !W.At.In->InLibrary &&
         Model.variation(W.Result->rhs()) == Variation::Grid &&
         isFromArguments(W.Result->rhs()) &&
         Model.variation(W.Result->lhs()) > Variation::Grid;
}

/// Three in 32 bits, once for each thread, cost 1.10x on an H100. Those that
/// are the same for a whole block only place it, as in a kernel with few
/// blocks.
bool areMany(llvm::ArrayRef<const Work *> Divisions, size_t Pairs,
             const KernelModel &Model) {
  constexpr size_t ManyNarrow = 4;
  return llvm::any_of(Divisions, [&](const Work *W) {
    return Model.variation(W->Result->lhs()) >= Variation::Thread &&
           (W->Wide || W->At.InLoop || Pairs >= ManyNarrow);
  });
}

/// Whether a loop with no division streams from memory, and so hides them all.
bool streamsBeside(llvm::ArrayRef<const Work *> Divisions,
                   const KernelModel &Model) {
  return llvm::any_of(Model.Accesses, [&](const Access &A) {
    const Loop *L = A.At.InLoop;
    return L && !L->unrolled() && A.isIn(Space::Global) &&
           variesIn(A.Address, *L) &&
           llvm::none_of(Divisions,
                         [&](const Work *W) { return W->At.InLoop; });
  });
}

class IndexDivisionCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  /// The divisions must be most of the instructions, and those the bound.
  bool isDwarfed(const Time &Before, const Time &After) const override {
    return (Before.bound() != Time::Issue && Before.bound() != Time::Special) ||
           2 * After.By[Time::Issue] > Before.By[Time::Issue];
  }

  void checkKernel(const KernelModel &Model) override {
    llvm::SmallVector<const Work *> Divisions;
    llvm::DenseSet<std::pair<const Value *, const Value *>> Pairs;
    for (const Work &W : Model.Works)
      if (isAvoidable(W, Model)) {
        Divisions.push_back(&W);
        Pairs.insert({W.Result->lhs(), W.Result->rhs()});
      }
    if (!areMany(Divisions, Pairs.size(), Model) ||
        streamsBeside(Divisions, Model))
      return;

    const Work &First = *Divisions.front();
    const bool Wide = llvm::any_of(Divisions, std::mem_fn(&Work::Wide));
    Warning W;
    W.Basis.Common = true;
    if (const InlinedCall *Body = First.At.In->Body)
      W.Function = W.Instance = Body->Function;
    W.Location = outermostLocation(First.At);
    W.Message = formatv("this kernel has {0} by a run-time value{1}, for "
                        "which a GPU has no instruction",
                        counted(Pairs.size(), "integer division"),
                        Wide ? ", in 64 bits" : "");
    W.Size["divisions"] = Pairs.size();
    Remedy Change{Remedy::Kind::Multiply};
    for (const Work *Each : Divisions) {
      W.Sites.push_back(innermostLocation(Each->At));
      Change.Quotients.push_back(Each->Result);
    }
    W.advise(
        W.Location,
        std::string(
            "let the grid's x, y and z give the coordinates, or divide by a "
            "multiplication and a shift whose constants the host computes") +
            (Wide ? ", in 32 bits if the indices fit" : ""),
        Change);
    report(std::move(W));
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(IndexDivisionCheck)

} // namespace warplint
