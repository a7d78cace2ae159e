#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Divisions.h"
#include "model/Source.h"
#include "prove/Independence.h"

namespace warplint {
namespace {

constexpr int64_t NarrowBytes = 2;

/// The per-thread accesses, if all are narrow and the threads have nothing to
/// do with each other; otherwise none.
llvm::SmallVector<const Access *> narrowAccesses(const KernelModel &Model) {
  llvm::SmallVector<const Access *> Own;
  if (!Model.Effects.empty() || Model.Loops.size() > 1 ||
      (!Model.Loops.empty() && !stridesByGrid(*Model.Loops.front())))
    return Own;
  for (const Access &A : Model.Accesses) {
    if (!Model.isLive(A) || A.isIn(Space::Local) ||
        Model.variation(A.Address) <= Variation::Block)
      continue;
    if (!A.isIn(Space::Global) || A.Bytes > NarrowBytes || A.Volatile)
      return {};
    Own.push_back(&A);
  }
  return Own;
}

/// Whether all lanes make \p A, side by side whatever the run-time values.
bool isDense(const Access &A, const KernelModel &Model, WarpSample &Sample) {
  const std::optional<WarpSample::Measured> M = Sample.measure(A);
  bool Plain = M && M->Cost.Stride == A.Bytes &&
               M->Cost.ActiveLanes == WarpSize &&
               Sample.spreadIsCertain(A, *M->In);
  walk(A.Address, [&](const Value *V) {
    Plain &= Model.variation(V) < Variation::Thread ||
             !(dividendOf(V) || dividendOfRemainder(V) || V->is(Op::Select));
    return Plain;
  });
  for (const Value *Guard = A.At.Guard; Guard && Plain;
       Guard = Guard->outerGuard())
    Plain = M->In->evaluate(Guard->condition()).Known;
  return Plain;
}

class NarrowAccessCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    const llvm::SmallVector<const Access *> Own = narrowAccesses(Model);
    // A kernel that only fills a buffer sets something up.
    if (llvm::none_of(Own, std::mem_fn(&Access::isLoad)))
      return;
    WarpSample &Sample = samplesOf(Model).front();
    if (!llvm::all_of(
            Own, [&](const Access *A) { return isDense(*A, Model, Sample); }))
      return;

    int64_t Widest = 1;
    Warning W;
    W.Basis.Common = true;
    for (const Access *A : Own) {
      Widest = std::max(Widest, A->Bytes);
      W.Sites.push_back(innermostLocation(A->At));
    }
    const Point &First = Own.front()->At;
    if (const InlinedCall *Body = First.In->Body)
      W.Function = W.Instance = Body->Function;
    W.Location = outermostLocation(First);
    W.Message = formatv("each thread moves only {0} at a time, so a warp has "
                        "too little in flight to keep the memory busy",
                        counted(Widest, "byte"));
    W.advise(
        W.Location,
        formatv("let each thread take {0} neighbouring elements in one access, "
                "where buffers and rows start at multiples of 16 bytes",
                MaxAccessBytes / Widest),
        Remedy{Remedy::Kind::Coarsen, {}, {}, MaxAccessBytes / Widest});
    report(std::move(W));
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(NarrowAccessCheck)

} // namespace warplint
